package io.yarngpu.bench;

import static io.yarngpu.sandbox.support.Waiting.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.base.Stopwatch;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.api.ResourceTracker;
import org.apache.hadoop.yarn.server.api.ServerRMProxy;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.util.YarnVersionInfo;

/**
 * The cluster view of a real ResourceManager with thousands of simulated nodes, beside Hadoop's own
 * list of nodes. Each node has 8 cards held by 8 containers, and one node in 100 hangs. ACLs are
 * on, and the viewer is an administrator, whose reply is the largest.
 */
public final class ClusterViewBenchmark {
  private static final int VIEWERS = 8;

  /** Two of the collector's default intervals. */
  private static final Duration WINDOW = Duration.ofSeconds(20);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Cluster cluster;
  private final SimulatedNodes nodes;

  private ClusterViewBenchmark(Cluster cluster, SimulatedNodes nodes) {
    this.cluster = cluster;
    this.nodes = nodes;
  }

  static void run() throws Exception {
    ClusterSpec spec =
        new ClusterSpec().set("yarn.acl.enable", true).node(NodeSpec.of(Machine.of(8, Model.H100)));
    try (Cluster cluster = spec.start();
        App app = App.start(cluster)) {
      app.submit(8, Request.gpus(1)).forEach(Job::report);
      JsonNode report = Http.json(cluster.node().web("/gpus/api?brief&user.name=" + Users.jobUser()));
      try (SimulatedNodes nodes = new SimulatedNodes(report)) {
        ClusterViewBenchmark bench = new ClusterViewBenchmark(cluster, nodes);
        double small = bench.timeAt(1000);
        bench.compareLoads();

        Figures.alone(
            "p95 at 10,000 nodes over p95 at 1,000 (linear: 10)", bench.timeAt(10_000) / small);
      }
    }
  }

  /** Returns our p95. */
  private double timeAt(int size) throws Exception {
    growTo(size);
    List<Double> ours = times("/gpus/api");
    List<Double> hadoops = times("/ws/v1/cluster/nodes");
    for (int percent : List.of(50, 95)) {
      Figures.cost(
          "%d nodes: cluster view, p%d ms".formatted(size, percent),
          Figures.percentile(percent, ours),
          Figures.percentile(percent, hadoops));
    }
    Figures.alone(size + " nodes: kB sent, compressed", get("/gpus/api") / 1e3);
    Figures.alone(
        size + " nodes: yarn gpu status, ms",
        Figures.millis(
            () ->
                Preconditions.checkState(
                    cluster.node().yarn("gpu", "status").out().lines().count() > size)));
    return Figures.percentile(95, ours);
  }

  private void growTo(int size) throws Exception {
    Resource capability = Resource.newInstance(65_536, 64);
    capability.setResourceValue(Cluster.GPU, 8);
    ResourceTracker tracker =
        ServerRMProxy.createRMProxy(cluster.clientConf(), ResourceTracker.class);
    while (nodes.size() < size) {
      int port = nodes.add(nodes.size() % 100 == 99);
      tracker.registerNodeManager(
          RegisterNodeManagerRequest.newInstance(
              NodeId.newInstance("127.0.0.1", port),
              port,
              capability,
              YarnVersionInfo.getVersion(),
              List.of(),
              List.of()));
    }
    RPC.stopProxy(tracker);
    // The real node answers too.
    int answering = size - size / 100 + 1;
    eventually()
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                Pattern.compile("\"stale\":false,\"error\"")
                        .matcher(Http.page(address("/gpus/api")))
                        .results()
                        .count()
                    == answering);
  }

  private void compareLoads() throws InterruptedException {
    Figures.alone("requests a node gets a minute, no viewer", loadWhileWaiting());
    AtomicBoolean viewing = new AtomicBoolean(true);
    AtomicLong views = new AtomicLong();
    List<Thread> viewers =
        Stream.generate(
                () ->
                    new Thread(
                        () -> {
                          while (viewing.get()) {
                            get("/gpus/api");
                            views.incrementAndGet();
                          }
                        }))
            .limit(VIEWERS)
            .toList();
    viewers.forEach(Thread::start);
    Figures.alone("  with " + VIEWERS + " viewers who never pause", loadWhileWaiting());
    viewing.set(false);
    for (Thread viewer : viewers) {
      viewer.join();
    }
    Figures.alone("  views served a second meanwhile", views.doubleValue() / WINDOW.toSeconds());
  }

  private double loadWhileWaiting() throws InterruptedException {
    long before = nodes.requests();
    Thread.sleep(WINDOW.toMillis());
    return (nodes.requests() - before) * 60.0 / WINDOW.toSeconds() / nodes.size();
  }

  /** Requests one after another for a window, less the first three, which warm up. */
  private List<Double> times(String path) {
    List<Double> millis = new ArrayList<>();
    Stopwatch window = Stopwatch.createStarted();
    while (millis.size() < 10 || window.elapsed().compareTo(WINDOW) < 0) {
      millis.add(Figures.millis(() -> get(path)));
    }
    return millis.subList(3, millis.size());
  }

  private URI address(String path) {
    return cluster.resourceManagers().get(0).web(path + "?user.name=" + Users.jobUser());
  }

  /** Asks as a browser does, and returns the number of bytes. */
  private int get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(address(path))
            .header("Accept", "application/json")
            .header("Accept-Encoding", "gzip")
            .build();
    HttpResponse<byte[]> response =
        Io.call(() -> http.send(request, HttpResponse.BodyHandlers.ofByteArray()));
    Preconditions.checkState(response.statusCode() == 200, "%s", response);
    return response.body().length;
  }
}
