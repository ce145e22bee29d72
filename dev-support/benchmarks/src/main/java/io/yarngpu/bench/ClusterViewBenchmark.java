package io.yarngpu.bench;

import static com.google.common.base.Preconditions.checkState;
import static io.yarngpu.sandbox.support.Waiting.eventually;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Chromium;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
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

  private static final int PAGE_LOADS = 7;
  private static final String FIRST_ROWS = "limit=240&sick-limit=50&idle-limit=50";

  /** The page's first request, its most costly kinds, and a script's that has no limit. */
  private static final ImmutableMap<String, String> QUERIES =
      ImmutableMap.of(
          "the page's",
          FIRST_ROWS,
          "searched",
          FIRST_ROWS + "&find=user1",
          "sorted",
          FIRST_ROWS + "&sort=trouble&sick-sort=reason&idle-sort=-holder",
          "whole fleet",
          "");

  /** From the start of the navigation to the first frame after the tiles are there. */
  private static final String MILLIS_UNTIL_DRAWN =
      """
      new Promise(done => {
        const look = () => document.querySelector('.tile')
          ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
          : setTimeout(look, 2);
        look();
      })\
      """;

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
        new ClusterSpec()
            // As a large cluster runs it. In the tests' small heap Hadoop's reply would mostly time
            // the GC.
            .resourceManagerJvm(
                "-Xms2g", "-Xmx2g", "-XX:-UseSerialGC", "-XX:+UseG1GC", "-XX:TieredStopAtLevel=4")
            .set("yarn.acl.enable", true)
            .node(NodeSpec.of(Machine.of(8, Model.H100)));
    try (Cluster cluster = spec.start();
        App app = App.start(cluster)) {
      app.submit(8, Request.gpus(1)).forEach(Job::report);
      JsonNode report =
          Http.json(cluster.node().web("/gpus/api?brief&user.name=" + Users.jobUser()));
      try (SimulatedNodes nodes = new SimulatedNodes(report)) {
        ClusterViewBenchmark bench = new ClusterViewBenchmark(cluster, nodes);
        Map<String, Double> small = bench.timeAt(1000);
        bench.compareLoads();
        Map<String, Double> large = bench.timeAt(10_000);
        small.forEach(
            (name, millis) ->
                Figures.alone(
                    "growth of p95 (linear: 10), " + name,
                    requireNonNull(large.get(name)) / millis));
      }
    }
  }

  /** Returns the p95 of each query. */
  private Map<String, Double> timeAt(int size) throws Exception {
    growTo(size);
    double hadoops = Figures.percentile(95, times(address("/ws/v1/cluster/nodes", "")));
    Map<String, Double> ours = new LinkedHashMap<>();
    QUERIES.forEach(
        (name, query) -> {
          URI address = address("/gpus/api", query);
          List<Double> times = times(address);
          ours.put(name, Figures.percentile(95, times));
          Figures.cost(
              "%d nodes, %s: p95 ms".formatted(size, name), Figures.percentile(95, times), hadoops);
          Figures.alone("  median ms", Figures.percentile(50, times));
          Figures.alone("  kB sent, compressed", get(address) / 1e3);
        });
    Figures.alone(
        size + " nodes: yarn gpu status, ms",
        Figures.millis(
            () -> checkState(cluster.node().yarn("gpu", "status").out().lines().count() > size)));
    if (Need.BROWSER.shortfall().isEmpty()) {
      Figures.alone(size + " nodes: drawn in Chromium, median ms", timeInChromium());
    }
    return ours;
  }

  private double timeInChromium() {
    List<Double> millis = new ArrayList<>();
    try (Chromium browser = new Chromium()) {
      for (int load = 0; load < PAGE_LOADS; load++) {
        browser.visit(URI.create("about:blank"));
        browser.visit(address("/gpus", ""));
        millis.add(browser.evaluate(MILLIS_UNTIL_DRAWN).asDouble());
      }
    }
    return Figures.percentile(50, millis);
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
    eventually()
        .pollInterval(Duration.ofSeconds(2))
        .until(
            () ->
                Http.json(address("/gpus/api", "limit=0&sick-limit=0&idle-limit=0"))
                    .path("summary"),
            // The real node counts too.
            summary ->
                summary.path("nodes").asInt() == size + 1
                    && summary.path("staleNodes").asInt() == size / 100);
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
                            get(address("/gpus/api", FIRST_ROWS));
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
  private List<Double> times(URI address) {
    List<Double> millis = new ArrayList<>();
    Stopwatch window = Stopwatch.createStarted();
    while (millis.size() < 10 || window.elapsed().compareTo(WINDOW) < 0) {
      millis.add(Figures.millis(() -> get(address)));
    }
    return millis.subList(3, millis.size());
  }

  private URI address(String path, String query) {
    return cluster
        .resourceManagers()
        .get(0)
        .web(path + "?user.name=" + Users.jobUser() + "&" + query);
  }

  /** Asks as a browser does, and returns the number of bytes. */
  private int get(URI address) {
    HttpRequest request =
        HttpRequest.newBuilder(address)
            .header("Accept", "application/json")
            .header("Accept-Encoding", "gzip")
            .build();
    HttpResponse<byte[]> response =
        Io.call(() -> http.send(request, HttpResponse.BodyHandlers.ofByteArray()));
    checkState(response.statusCode() == 200, "%s", response);
    return response.body().length;
  }
}
