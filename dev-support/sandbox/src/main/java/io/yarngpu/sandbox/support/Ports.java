package io.yarngpu.sandbox.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Loopback ports below the range that the kernel gives to outgoing connections, so that a port
 * stays free while its daemon is down.
 */
public final class Ports {
  private static final int FIRST = 12000;
  private static final int COUNT = 20000;
  private static final AtomicInteger NEXT =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

  private Ports() {}

  /** One on which nothing listens. */
  public static int free() {
    return IntStream.generate(() -> FIRST + NEXT.getAndIncrement() % COUNT)
        .filter(Ports::isFree)
        .findFirst()
        .orElseThrow();
  }

  /** Such as "127.0.0.1:20001". */
  public static String freeAddress() {
    return "127.0.0.1:" + free();
  }

  private static boolean isFree(int port) {
    try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return probe.isBound();
    } catch (IOException inUse) {
      return false;
    }
  }
}
