package io.yarngpu.bench;

import com.google.common.base.Verify;
import com.sun.management.OperatingSystemMXBean;
import io.yarngpu.isolation.BubblewrapFence;
import io.yarngpu.isolation.DeviceNodes;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Waiting;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * 64 one-card containers asked for at once on a real NodeManager, until all have begun, under each
 * fence. Needs root.
 */
final class BurstBenchmark {
  private static final int CONTAINERS = 64;
  private static final int ROUNDS = 12;
  private static final int SINGLES = 16;
  private static final Duration QUIET = Duration.ofMillis(400);
  private static final List<String> FENCES = List.of("cgroup", "bubblewrap", "advisory");

  private BurstBenchmark() {}

  static void run() {
    ClusterSpec spec =
        new ClusterSpec()
            .set(
                "yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments",
                CONTAINERS)
            .node(
                node()
                    .plugin(NodeSpec.Plugin.STOCK)
                    .set("yarn.nodemanager.resource-monitor.interval-ms", 0));
    FENCES.forEach(
        fence -> spec.node(node().setGpu("isolation", fence).setGpu("poll-interval", "15s")));
    try (Cluster cluster = spec.start();
        App app = App.start(cluster)) {
      for (int size : List.of(CONTAINERS, 1)) {
        List<List<Double>> samples = samples(cluster, app, size, size == 1 ? SINGLES : ROUNDS);
        for (int fence = 0; fence < FENCES.size(); fence++) {
          Figures.cost(
              size + " started, " + FENCES.get(fence) + ", ms",
              Figures.percentile(50, samples.get(fence + 1)),
              Figures.percentile(50, samples.get(0)));
          for (int percent : List.of(25, 75)) {
            Figures.both(
                "  p" + percent,
                Figures.percentile(percent, samples.get(fence + 1)),
                Figures.percentile(percent, samples.get(0)));
          }
        }
      }
    }
  }

  /** Its cost grows with the entries of /dev, of which a simulated host has few. */
  static void bubblewrapOnThisMachine() {
    BubblewrapFence fence = new BubblewrapFence("bwrap", new DeviceNodes(Path.of("/")));
    Figures.alone(
        "an empty script in bubblewrap, "
            + Io.list(Path.of("/dev")).size()
            + " entries in /dev, ms",
        Figures.medianMillis(50, () -> Verify.verify(fence.trial().isEmpty())));
  }

  private static NodeSpec node() {
    return NodeSpec.of(Machine.of(CONTAINERS, Model.T4))
        .linuxExecutor()
        .cgroupV1()
        .set("yarn.nodemanager.resource.cpu-vcores", 2 * CONTAINERS)
        .set("yarn.nodemanager.resource.memory-mb", 65536)
        .set("yarn.nodemanager.container-monitor.enabled", false);
  }

  /** The nodes take turns, each as often the first, after one round to warm up. */
  private static List<List<Double>> samples(Cluster cluster, App app, int size, int rounds) {
    List<List<Double>> samples =
        cluster.nodes().stream().<List<Double>>map(node -> new ArrayList<>()).toList();
    for (int round = 0; round <= rounds; round++) {
      for (int turn = 0; turn < samples.size(); turn++) {
        int node = (round + turn) % samples.size();
        samples.get(node).add(burst(app, cluster.node(node), size));
      }
    }
    return samples.stream().map(all -> all.subList(1, all.size())).toList();
  }

  /**
   * From the NodeManager's first acceptance to the last job's first instruction, by the job's own
   * clock.
   */
  private static double burst(App app, Node node, int size) {
    awaitIdleMachine();
    int logged = node.daemon().log().length();
    List<Job> jobs =
        app.submit(
            size,
            Request.gpus(1).on(node).command("echo \"$EPOCHREALTIME began\"; exec sleep infinity"));
    double lastBegan =
        jobs.stream()
            .mapToDouble(
                job ->
                    1000
                        * Double.parseDouble(
                            job.awaitOutput("began").strip().replace(" began", "")))
            .max()
            .orElseThrow();
    String firstLine =
        node.daemon()
            .log()
            .substring(logged)
            .lines()
            .filter(line -> line.contains("Start request for"))
            .findFirst()
            .orElseThrow();
    long firstAccepted = LogTime.millisOf(firstLine);
    jobs.forEach(Job::release);
    node.awaitEmpty();
    return lastBegan - firstAccepted;
  }

  /** Hadoop deletes a container's files after it is done, which would slow the next node's turn. */
  private static void awaitIdleMachine() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    // Each call gives the load since the last.
    system.getCpuLoad();
    Waiting.eventually()
        .pollDelay(QUIET)
        .pollInterval(QUIET)
        .until(() -> system.getCpuLoad() < 0.25);
  }
}
