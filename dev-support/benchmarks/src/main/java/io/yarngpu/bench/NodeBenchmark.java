package io.yarngpu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Verify;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Daemon;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Io;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * What each plugin costs a real NodeManager: nvidia-smi starts, REST requests and heap. Needs root,
 * for Hadoop's plugin.
 */
final class NodeBenchmark {
  private static final int CLIENTS = 4;
  private static final Duration IDLE = Duration.ofSeconds(60);
  private static final Duration LOAD = Duration.ofSeconds(10);

  private NodeBenchmark() {}

  static void run() throws Exception {
    ClusterSpec spec =
        new ClusterSpec()
            .node(node(8, NodeSpec.Plugin.OURS))
            .node(node(8, NodeSpec.Plugin.STOCK))
            .node(node(16, NodeSpec.Plugin.OURS))
            .node(node(16, NodeSpec.Plugin.NONE));
    try (Cluster cluster = spec.start()) {
      Node ours = cluster.node(0);
      Node stock = cluster.node(1);
      int oursBefore = starts(ours);
      int stockBefore = starts(stock);
      Thread.sleep(IDLE.toMillis());
      Figures.cost(
          "nvidia-smi starts in an idle minute",
          starts(ours) - oursBefore,
          starts(stock) - stockBefore);
      Figures.alone(
          "heap at 16 cards, above a node with no plugin, MB",
          heapMegabytes(cluster.node(2)) - heapMegabytes(cluster.node(3)));
      Figures.alone("jar, MB", Files.size(Checkout.pluginJar()) / 1e6);
      requests(ours);
      requests(stock);
      oursBefore = starts(ours);
      double oursServed = requests(ours);
      int oursStarts = starts(ours) - oursBefore;
      stockBefore = starts(stock);
      double stockServed = requests(stock);
      Figures.gain(
          "GPU REST requests a second, 8 cards, " + CLIENTS + " clients",
          oursServed / LOAD.toSeconds(),
          stockServed / LOAD.toSeconds());
      Figures.both(
          "nvidia-smi starts per request",
          oursStarts / oursServed,
          (starts(stock) - stockBefore) / stockServed);
    }
  }

  private static NodeSpec node(int cards, NodeSpec.Plugin plugin) {
    return NodeSpec.of(Machine.of(cards, Model.H100).fullSizeReports())
        .plugin(plugin)
        .linuxExecutor()
        .cgroupV1()
        .setGpu("poll-interval", "15s");
  }

  private static int starts(Node node) {
    return node.machine().starts().size();
  }

  private static double heapMegabytes(Node node) {
    return node.daemon().liveHeap().stream().mapToLong(Daemon.Instances::bytes).sum() / 1e6;
  }

  private static long requests(Node node) throws Exception {
    URI endpoint = node.web("/ws/v1/node/resources/yarn.io%2Fgpu");
    long deadline = System.nanoTime() + LOAD.toNanos();
    Callable<Long> client =
        () -> {
          long served = 0;
          for (; System.nanoTime() < deadline; served++) {
            HttpURLConnection connection = (HttpURLConnection) endpoint.toURL().openConnection();
            connection.setRequestProperty("Accept", "application/json");
            try (InputStream body = connection.getInputStream()) {
              Verify.verify(new String(body.readAllBytes(), UTF_8).contains("totalGpuDevices"));
            }
          }
          return served;
        };
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      return clients.invokeAll(Collections.nCopies(CLIENTS, client)).stream()
          .mapToLong(result -> Io.call(result::get))
          .sum();
    } finally {
      clients.shutdown();
    }
  }
}
