package io.yarngpu.bench;

import static java.util.stream.Collectors.joining;

import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.config.Keys;
import io.yarngpu.sandbox.machine.Topology;
import io.yarngpu.sandbox.support.Command;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.conf.Configuration;

/** How long choosing and booking cards takes. */
public final class GrantBenchmark {
  private static final int FRESH_JVMS = 5;
  private static final int KEPT_ALLOCATORS = 5;

  private GrantBenchmark() {}

  static void run() throws Exception {
    Figures.cost("first grant of 4 of 16 cards in a new JVM, ms", first("ours"), first("hadoop"));
    Figures.cost(
        "later grants, 16 cards in pairs, p99 ms",
        p99(Allocators.ours(16, Topology.NVLINK_PAIRS), 16, 8, 20_000),
        p99(Allocators.devicePlugin(16, Topology.NVLINK_PAIRS), 16, 8, 2000));
    Figures.alone(
        "16 cards linked at random, p99 ms",
        p99(Allocators.ours(16, Wirings.SCRAMBLED), 16, 8, 20_000));
    Figures.alone(
        "64 cards in pairs, p99 ms", p99(Allocators.ours(64, Topology.NVLINK_PAIRS), 64, 32, 5000));
    Figures.alone(
        "64 cards linked at random, p99 ms",
        p99(Allocators.ours(64, Wirings.SCRAMBLED), 64, 32, 5000));
    Configuration shared = new Configuration(false);
    shared.set(
        Keys.SHARED_DEVICES,
        IntStream.range(0, 8).mapToObj(card -> card + "=125").collect(joining(",")));
    Figures.alone(
        "1,000 shares, p99 ms",
        p99(
            Allocators.ours(
                Allocators.ledger(8, Topology.NVLINK_PAIRS, shared), ResourceNames.SHARE),
            1000,
            1,
            10_000));
    // Last, so that its collections disturb no timing.
    Figures.cost("heap kept after a grant, MB", keptMegabytes("ours"), keptMegabytes("hadoop"));
  }

  private static double first(String side) {
    List<Double> samples = new ArrayList<>();
    for (int i = 0; i < FRESH_JVMS; i++) {
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      samples.add(
          Double.valueOf(
              Command.run(
                      java,
                      "-cp",
                      System.getProperty("java.class.path"),
                      GrantBenchmark.class.getName(),
                      side)
                  .checkedOut()
                  .strip()));
    }
    return Figures.percentile(50, samples);
  }

  /** Prints the time of this JVM's first grant, class loading included. */
  public static void main(String[] side) throws Exception {
    Allocators.Allocator allocator = sixteenCards(side[0]);
    System.out.println(Figures.millis(() -> allocator.grant(1, 4)));
  }

  private static Allocators.Allocator sixteenCards(String side) throws Exception {
    return side.equals("ours")
        ? Allocators.ours(16, Topology.NVLINK_PAIRS)
        : Allocators.devicePlugin(16, Topology.NVLINK_PAIRS);
  }

  /** What goes with the allocator, and so not the statics of the classes that it loads. */
  private static double keptMegabytes(String side) throws Exception {
    List<Allocators.Allocator> kept = new ArrayList<>();
    for (int i = 0; i < KEPT_ALLOCATORS; i++) {
      kept.add(sixteenCards(side));
      kept.get(i).grant(1, 4);
    }
    long with = liveHeapBytes();
    kept.clear();
    return (with - liveHeapBytes()) / 1e6 / KEPT_ALLOCATORS;
  }

  private static long liveHeapBytes() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    // The serial collector leaves some dead objects in place, except in every fourth collection.
    return LongStream.range(0, 4)
        .map(
            collection -> {
              memory.gc();
              return memory.getHeapMemoryUsage().getUsed();
            })
        .min()
        .orElseThrow();
  }

  /**
   * Random sizes on a node that is kept nearly full, and emptied now and then. The first half warms
   * up.
   */
  private static double p99(Allocators.Allocator allocator, int units, int largest, int grants) {
    Random random = new Random(1);
    List<long[]> running = new ArrayList<>();
    List<Double> samples = new ArrayList<>();
    long free = units;
    for (long next = 1; next <= grants; next++) {
      long job = next;
      int size = 1 + random.nextInt(largest);
      long wanted = random.nextInt(2 * units) == 0 ? units : size;
      while (free < wanted) {
        long[] ended = running.remove(random.nextInt(running.size()));
        allocator.release(ended[0]);
        free += ended[1];
      }
      samples.add(Figures.millis(() -> allocator.grant(job, size)));
      running.add(new long[] {job, size});
      free -= size;
    }
    return Figures.percentile(99, samples.subList(grants / 2, grants));
  }
}
