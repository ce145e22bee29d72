package io.yarngpu.sandbox.cluster;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.MoreCollectors.onlyElement;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Closer;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Ports;
import io.yarngpu.sandbox.support.Users;
import io.yarngpu.sandbox.support.Waiting;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/**
 * Real YARN daemons on loopback. Closing it ends every process and removes every file, mount and
 * cgroup that it made. Hadoop's client keeps resource types in a static table, so a JVM can use
 * only one cluster at a time.
 */
public final class Cluster implements AutoCloseable {
  public static final String GPU = "yarn.io/gpu";

  private final ClusterSpec spec;
  private final Workspace workspace;
  private final String zooKeeperAddress = Ports.freeAddress();
  private final Configuration clientConf = new YarnConfiguration();
  private final ImmutableList<ResourceManager> resourceManagers;
  private final ImmutableList<Node> nodes;
  private final YarnClient client = YarnClient.createYarnClient();
  private final Object turns = new Object();
  private boolean closed;

  private Cluster(ClusterSpec spec, Workspace workspace) {
    this.spec = spec;
    this.workspace = workspace;
    Map<String, String> settings = ClusterSettings.of(spec, workspace, zooKeeperAddress);
    settings.forEach(clientConf::set);
    if (spec.hadoop == Hadoop.V3_1_1) {
      settings.put("yarn.ipc.rpc.class", "io.yarngpu.sandbox.LoopbackRpc");
    }
    SiteFiles.write(confFolder(), settings, spec.files);
    workspace.writeLauncher(confFolder(), List.of());
    resourceManagers =
        IntStream.range(0, spec.highAvailability ? 2 : 1)
            .mapToObj(number -> new ResourceManager(workspace, spec, settings, "rm" + number))
            .collect(toImmutableList());
    nodes =
        IntStream.range(0, spec.nodes.size())
            .mapToObj(number -> new Node(workspace, spec, settings, number))
            .collect(toImmutableList());
  }

  static Cluster start(ClusterSpec spec) {
    Cluster cluster = new Cluster(spec, new Workspace(spec));
    Runtime.getRuntime().addShutdownHook(new Thread(cluster::close, "cluster clean-up"));
    try {
      cluster.launchDaemons();
      cluster.connect();
      return cluster;
    } catch (RuntimeException | Error e) {
      cluster.close();
      throw e;
    }
  }

  /** Under the lock, so that an interrupt from the terminal cannot clean up half of it. */
  private synchronized void launchDaemons() {
    checkState(!closed, "The JVM is exiting");
    if (spec.services || spec.highAvailability) {
      startZooKeeper();
    }
    resourceManagers.forEach(ResourceManager::launch);
    for (Node node : nodes) {
      node.startHost();
      node.startDocker();
      node.launch();
    }
  }

  private void connect() {
    resourceManagers.forEach(ResourceManager::awaitReady);
    nodes.forEach(Node::awaitReady);
    UserGroupInformation.createRemoteUser(Users.jobUser())
        .doAs(
            (PrivilegedAction<YarnClient>)
                () -> {
                  client.init(clientConf);
                  client.start();
                  return client;
                });
    ResourceUtils.reinitializeResources(Io.call(client::getResourceTypeInfo));
    Waiting.until(
        () -> client.getNodeReports(NodeState.RUNNING).size() == nodes.size(),
        () -> "all nodes to be running");
  }

  private void startZooKeeper() {
    Path home = Users.jobUsersFolder(workspace.root().resolve("zookeeper"));
    String config =
        "dataDir=%s\nclientPortAddress=%s\nadmin.enableServer=false\nforceSync=no\n"
            .formatted(home, zooKeeperAddress.replace(":", "\nclientPort="));
    Daemon zooKeeper = new Daemon(workspace, "zookeeper");
    zooKeeper.start(
        ImmutableList.<String>builder()
            .addAll(Users.asJobUser())
            .addAll(workspace.java(confFolder()))
            .add("org.apache.zookeeper.server.ZooKeeperServerMain")
            .add(Io.write(home.resolve("zoo.cfg"), config).toString())
            .build());
    zooKeeper.awaitLog("binding to port");
  }

  public Hadoop hadoop() {
    return spec.hadoop;
  }

  /** The temporary folder, which has the daemons' logs in logs/. */
  public Path folder() {
    return workspace.root();
  }

  /** The site files of a client. */
  public Path confFolder() {
    return folder().resolve("conf");
  }

  public Configuration clientConf() {
    return new YarnConfiguration(clientConf);
  }

  public YarnClient client() {
    return client;
  }

  /**
   * Makes a master's call to the scheduler while no other master makes one. The ResourceManager
   * counts custom resources in a map with no lock, and can lose one of two first requests.
   */
  public <T> T inTurn(Callable<T> call) throws Exception {
    synchronized (turns) {
      return call.call();
    }
  }

  /** Runs {@code yarn app}, {@code yarn gpuspec} and so on, as a client. */
  public Command yarn(String... arguments) {
    return workspace.yarn(confFolder(), arguments);
  }

  public ImmutableList<ResourceManager> resourceManagers() {
    return resourceManagers;
  }

  /** The active one, which it waits for. */
  public ResourceManager resourceManager() {
    Waiting.until(
        () -> resourceManagers.stream().anyMatch(ResourceManager::isActive),
        () -> "an active ResourceManager");
    return resourceManagers.stream().filter(ResourceManager::isActive).findFirst().orElseThrow();
  }

  /** Stops the active ResourceManager, and returns the other once that has taken over. */
  public ResourceManager failOver() {
    resourceManager().daemon().stop();
    return resourceManager();
  }

  public ImmutableList<Node> nodes() {
    return nodes;
  }

  /** The only node. */
  public Node node() {
    return nodes.stream().collect(onlyElement());
  }

  public Node node(int number) {
    return nodes.get(number);
  }

  public Node node(NodeId id) {
    return nodes.stream()
        .filter(node -> node.id().getPort() == id.getPort())
        .collect(onlyElement());
  }

  /** How much of a resource the ResourceManager believes the node to have. */
  public long total(Node node, String resource) {
    return report(node).map(NodeReport::getCapability).map(amountOf(resource)).orElse(0L);
  }

  /** How much of a resource the ResourceManager has allocated on the node. */
  public long used(Node node, String resource) {
    return report(node).map(NodeReport::getUsed).map(amountOf(resource)).orElse(0L);
  }

  private static Function<Resource, Long> amountOf(String resource) {
    return amounts -> amounts.getResourceValue(resource);
  }

  private Optional<NodeReport> report(Node node) {
    return Io.call(() -> client.getNodeReports(NodeState.RUNNING)).stream()
        .filter(report -> report.getNodeId().getPort() == node.id().getPort())
        .findAny();
  }

  /** Copies the logs of the daemons and containers to a folder that outlives the cluster. */
  public void saveLogs(Path target) {
    Command.run("rm", "-rf", target.toString());
    Command.run("cp", "-RT", folder() + "/logs", Io.folder(target).toString());
    nodes.forEach(node -> Command.run("cp", "-RT", node.logFolder() + "", target + "/" + node));
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    // A Closer runs these from last to first, and goes on when one fails.
    Closer steps = Closer.create();
    steps.register(workspace::close);
    nodes.forEach(node -> steps.register(node::closeHost));
    steps.register(workspace::killProcesses);
    nodes.forEach(node -> steps.register(node::stopDaemons));
    steps.register(client);
    Io.run(steps::close);
  }
}
