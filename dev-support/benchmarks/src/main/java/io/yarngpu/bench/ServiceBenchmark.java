package io.yarngpu.bench;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.cluster.NodeSpec.Plugin;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import java.util.List;

/**
 * From {@code yarn app -launch} to eight one-card containers running, on three one-node clusters
 * that take turns. Both plugins fence with cgroups, so it needs root.
 */
final class ServiceBenchmark {
  private static final int ROUNDS = 15;

  /** The keys that conf/ sets for the sake of speed. */
  private static final List<String> SPEED_KEYS =
      List.of(
          "yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments",
          "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms",
          "yarn.service.am.java.opts",
          "yarn.service.readiness-check-interval.seconds");

  private ServiceBenchmark() {}

  static void run() {
    try (Contender ours = new Contender(spec(Plugin.OURS));
        Contender stock = new Contender(spec(Plugin.STOCK));
        Contender defaults = new Contender(spec(Plugin.OURS).leaveAtDefault(SPEED_KEYS))) {
      for (int round = 0; round <= ROUNDS; round++) {
        // So that neither plugin always follows the other's clean-up.
        for (Contender next : round % 2 == 0 ? List.of(ours, stock) : List.of(stock, ours)) {
          next.launch(round);
        }
        // The slowest by far, and the gap needs fewer samples.
        if (round % 5 == 0) {
          defaults.launch(round);
        }
      }
      compare("Beside Hadoop's plugin, both with conf/", ours, stock);
      compare("conf/ beside Hadoop's default settings", ours, defaults);
    }
  }

  private static ClusterSpec spec(Plugin plugin) {
    Machine machine = Machine.of(ServiceLaunch.CONTAINERS, Model.A100).fullSizeReports();
    return new ClusterSpec()
        .services()
        .withoutShortcuts()
        .node(NodeSpec.of(machine).plugin(plugin).linuxExecutor().cgroupV1());
  }

  private static void compare(String title, Contender ours, Contender other) {
    System.out.println(title + ":");
    for (String figure : ours.samples.keySet()) {
      Figures.cost(figure + ", s", ours.median(figure), other.median(figure));
    }
  }

  /** A cluster and its times so far. */
  private static final class Contender implements AutoCloseable {
    private final Cluster cluster;
    private final ListMultimap<String, Double> samples = LinkedListMultimap.create();

    Contender(ClusterSpec spec) {
      cluster = spec.start();
    }

    /** Round 0 is not counted: it packs Hadoop's jars, as {@code -enableFastLaunch} would. */
    void launch(int round) {
      try (ServiceLaunch launch = new ServiceLaunch(cluster, "bench-" + round)) {
        if (round > 0) {
          launch.seconds().forEach(samples::put);
        }
        // Only once, since it takes half a minute by default.
        if (round == ROUNDS) {
          samples.put("launch to STABLE (one run)", launch.secondsUntilStable());
        }
      }
    }

    double median(String figure) {
      return Figures.percentile(50, samples.get(figure));
    }

    @Override
    public void close() {
      cluster.close();
    }
  }
}
