package io.yarngpu.bench;

import io.yarngpu.allocation.Demand;
import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.config.SettingsReader;
import io.yarngpu.discovery.NvidiaSmi;
import io.yarngpu.discovery.ProcessTable;
import io.yarngpu.discovery.ProgramOutput;
import io.yarngpu.node.GpuNode;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Scratch;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.hadoop.conf.Configuration;

/**
 * From the release of a card to its grant to a container that is waiting. Ours runs the simulated
 * nvidia-smi in between; Hadoop's checks nothing.
 */
final class HandOverBenchmark {
  private static final Demand ONE = Demand.of(Map.of(ResourceNames.GPU, 1L));

  private HandOverBenchmark() {}

  static void run() throws Exception {
    List<Double> probes = new ArrayList<>();
    List<Double> ours;
    try (Scratch scratch = Scratch.create()) {
      NvidiaSmi program =
          new NvidiaSmi(
              Machine.of(1, Model.H100).installAt(scratch.folder()).nvidiaSmi().toString(),
              Duration.ofSeconds(10));
      try (GpuNode node =
          new GpuNode(
              SettingsReader.read(new Configuration(false)),
              Set.of(ResourceNames.GPU),
              arguments -> {
                long start = System.nanoTime();
                ProgramOutput output = program.run(arguments);
                probes.add((System.nanoTime() - start) / 1e6);
                return output;
              },
              new ProcessTable(Path.of("/proc")),
              container -> true)) {
        node.start(Duration.ofSeconds(10));
        ours = latencies(waiting(node), 500, 20);
      }
    }
    List<Double> hadoop = latencies(Allocators.stock(1), 30, 1000);
    Figures.cost(
        "release to next grant, median ms",
        Figures.percentile(50, ours),
        Figures.percentile(50, hadoop));
    Figures.cost(
        "release to next grant, p99 ms",
        Figures.percentile(99, ours),
        Figures.percentile(99, hadoop));
    Figures.alone("of which one probe, median ms", Figures.percentile(50, probes));
  }

  private static Allocators.Allocator waiting(GpuNode node) {
    return new Allocators.Allocator() {
      @Override
      public List<Integer> grant(long job, int count) throws Exception {
        Holder holder = FakeNodeManager.holder(job);
        node.ledger().expect(holder.container());
        return node.ledger().acquire(holder, ONE).map(lease -> List.of(0)).orElseThrow();
      }

      @Override
      public void release(long job) {
        node.release(FakeNodeManager.id(job).toString());
      }
    };
  }

  /** The holder ends at a random moment of the waiter's first {@code windowMillis}. */
  private static List<Double> latencies(
      Allocators.Allocator allocator, int rounds, int windowMillis) throws Exception {
    Random random = new Random(1);
    List<Double> samples = new ArrayList<>();
    allocator.grant(1, 1);
    for (long next = 2; next < rounds + 2; next++) {
      long job = next;
      Future<List<Integer>> waiter =
          CompletableFuture.supplyAsync(() -> Io.call(() -> allocator.grant(job, 1)));
      Thread.sleep(2 + random.nextInt(windowMillis));
      samples.add(
          Figures.millis(
              () -> {
                allocator.release(job - 1);
                waiter.get();
              }));
    }
    return samples;
  }
}
