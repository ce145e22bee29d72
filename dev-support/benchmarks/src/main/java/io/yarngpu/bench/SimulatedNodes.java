package io.yarngpu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** NodeManagers' web ports on loopback, each of which serves a {@link SimulatedReport}. */
final class SimulatedNodes implements AutoCloseable {
  private static final String HEADER = "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n";

  private final JsonNode realReport;
  private final Selector selector = Selector.open();
  private final List<ServerSocketChannel> ports = new ArrayList<>();
  private final AtomicLong requests = new AtomicLong();

  /** Starts with no ports. */
  SimulatedNodes(JsonNode realReport) throws IOException {
    this.realReport = realReport;
    Thread server = new Thread(this::serve, "simulated-nodes");
    server.setDaemon(true);
    server.start();
  }

  /** Returns the new node's port. One that hangs accepts connections and never answers. */
  int add(boolean hangs) throws IOException {
    ServerSocketChannel port =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    ports.add(port);
    if (!hangs) {
      byte[] reply = (HEADER + SimulatedReport.of(realReport, ports.size())).getBytes(UTF_8);
      port.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT, reply);
      selector.wakeup();
    }
    return port.socket().getLocalPort();
  }

  int size() {
    return ports.size();
  }

  long requests() {
    return requests.get();
  }

  private void serve() {
    try {
      while (selector.isOpen()) {
        selector.select(this::answer);
      }
    } catch (IOException | ClosedSelectorException e) {
      // The benchmark is over.
    }
  }

  private void answer(SelectionKey key) {
    try (SocketChannel connection = ((ServerSocketChannel) key.channel()).accept()) {
      connection.read(ByteBuffer.allocate(4096));
      requests.incrementAndGet();
      connection.write(ByteBuffer.wrap((byte[]) key.attachment()));
    } catch (IOException e) {
      System.err.println("A simulated node could not answer: " + e);
    }
  }

  @Override
  public void close() throws IOException {
    selector.close();
    for (ServerSocketChannel port : ports) {
      port.close();
    }
  }
}
