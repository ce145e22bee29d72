package io.yarngpu.sandbox.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Ports;
import io.yarngpu.sandbox.support.StandIn;
import io.yarngpu.sandbox.support.Users;
import io.yarngpu.sandbox.support.Waiting;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.NodeId;

/** A NodeManager in a JVM of its own, on a host of its own. */
public final class Node {
  private static final String NM = "yarn.nodemanager.";

  private final Workspace workspace;
  private final ClusterSpec cluster;
  private final NodeSpec spec;
  private final Path home;
  private final Host host;
  private final Docker docker;
  private final Daemon daemon;
  private final Map<String, String> baseSettings;

  Node(Workspace workspace, ClusterSpec cluster, Map<String, String> shared, int number) {
    String name = "nm" + number;
    this.workspace = workspace;
    this.cluster = cluster;
    spec = cluster.nodes.get(number);
    home = workspace.root().resolve(name);
    host = new Host(workspace, name);
    docker = new Docker(workspace, host, name, home.resolve("docker"));
    daemon = new Daemon(workspace, name);
    baseSettings = new HashMap<>(shared);
    spec.machine.installAt(home.resolve("machine"));
    StandIn.copy("report-gpus", home.resolve("bin"));
    placeOnHost();
    baseSettings.putAll(cluster.settings);
  }

  private void set(String key, Object value) {
    baseSettings.put(key, value.toString());
  }

  private void placeOnHost() {
    set("hadoop.tmp.dir", home.resolve("tmp"));
    set(NM + "hostname", "127.0.0.1");
    for (String service : List.of("", "localizer.", "webapp.", "webapp.https.")) {
      set(NM + service + "address", Ports.freeAddress());
    }
    set(NM + "local-dirs", localFolder());
    set(NM + "log-dirs", logFolder());
    set(NM + "recovery.dir", home.resolve("recovery"));
    set(NM + "resource.memory-mb", 65536);
    set(NM + "resource.cpu-vcores", 64);
    set(NM + "vmem-check-enabled", false);
    set(NM + "disk-health-checker.max-disk-utilization-per-disk-percentage", 100);
    set(
        NM + "admin-env",
        "%s=%s,GPU_PROCESSES=%s,PATH=%s"
            .formatted(Workspace.MARKER, workspace.root(), machine().processFolder(), path()));
    set(NM + "linux-container-executor.path", home.resolve("bin/container-executor"));
    set(NM + "linux-container-executor.group", ContainerExecutor.group());
    set(NM + "linux-container-executor.nonsecure-mode.local-user", Users.jobUser());
    set(NM + "linux-container-executor.cgroups.hierarchy", "/" + host.cgroup());
    set(NodeSpec.GPU_PREFIX + "path-to-discovery-executables", nvidiaSmi());
    set(NodeSpec.GPU_PREFIX + "drain-dir", home.resolve("drain"));
    set(NodeSpec.GPU_PREFIX + "nvidia-runtime-config", runtimeConfig());
  }

  private Path nvidiaSmi() {
    return StandIn.NVIDIA_SMI.real().orElse(machine().nvidiaSmi());
  }

  /** The usual folders, after those that hold report-gpus and the node's nvidia-smi. */
  private String path() {
    return home + "/bin:" + nvidiaSmi().getParent() + ":/usr/local/bin:/usr/bin:/bin";
  }

  /** What the NodeManager is configured with when it next starts. */
  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(baseSettings);
    // Left alone where possible, so that the value of conf/ is the one that is tested.
    if (spec.plugin != NodeSpec.Plugin.OURS || !spec.linuxExecutor) {
      settings.put(NM + "container-executor.class", spec.executorClass());
    }
    if (spec.plugin == NodeSpec.Plugin.STOCK) {
      settings.put(NM + "resource-plugins", "yarn.io/gpu");
      if (workspace.hadoop() != Hadoop.V3_1_1) {
        settings.put(NodeSpec.GPU_PREFIX + "docker-plugin", "nvidia-docker-v2");
      }
    }
    settings.putAll(spec.settings);
    return settings;
  }

  /** Change it and restart, for example to swap the plugin under running containers. */
  public NodeSpec spec() {
    return spec;
  }

  public Machine machine() {
    return spec.machine;
  }

  public Daemon daemon() {
    return daemon;
  }

  public Docker docker() {
    checkState(spec.docker, "The node has no Docker");
    return docker;
  }

  public NodeId id() {
    String address = requireNonNull(baseSettings.get(NM + "address"));
    return NodeId.fromString(address.replace("127.0.0.1", "localhost"));
  }

  /** The address of a page, such as "/gpus". */
  public URI web(String path) {
    return WebAddress.of(settings(), NM + "webapp.%saddress", path);
  }

  /** Holds the site files and container-executor.cfg. */
  public Path confFolder() {
    return home.resolve("etc/hadoop");
  }

  public Path localFolder() {
    return home.resolve("local");
  }

  public Path logFolder() {
    return home.resolve("userlogs");
  }

  public Path runtimeConfig() {
    return home.resolve("etc/nvidia-container-runtime/config.toml");
  }

  /** Runs a command on the node's host, as the user who runs the tests. */
  public Command run(String... command) {
    return host.run(ImmutableList.<String>builder().addAll(environment()).add(command).build());
  }

  /** Runs {@code yarn} with the node's files; {@code yarn gpu} runs as the NodeManager does. */
  public Command yarn(String... arguments) {
    return workspace.yarn(confFolder(), arguments);
  }

  private List<String> environment() {
    return List.of(
        "env",
        "PATH=" + path() + ":" + System.getenv("PATH"),
        "JAVA_HOME=" + workspace.javaHome(),
        "HADOOP_CONF_DIR=" + confFolder());
  }

  void startHost() {
    host.start(spec);
    Io.write(runtimeConfig(), spec.runtimeConfig);
  }

  void startDocker() {
    if (spec.docker) {
      docker.start(cluster.conf, machine().folder(), runtimeConfig());
    }
  }

  void launch() {
    SiteFiles.write(confFolder(), settings(), cluster.files);
    Io.write(runtimeConfig(), spec.runtimeConfig);
    ContainerExecutor.install(
        home,
        workspace.hadoop(),
        ContainerExecutor.config(cluster.conf, spec, localFolder(), logFolder(), host.cgroup()));
    String user = spec.linuxExecutor ? Users.executorUser() : Users.jobUser();
    for (String name : List.of("local", "userlogs", "recovery", "drain", "tmp")) {
      Users.folderOf(user, home.resolve(name));
    }
    if (spec.cgroupV1 && spec.linuxExecutor) {
      run("install", "-d", "-o", user, "/sys/fs/cgroup/devices/" + host.cgroup()).checkedOut();
    }
    List<String> onNode =
        ImmutableList.<String>builder()
            .addAll(host.enter())
            .addAll(Users.as(user))
            .addAll(environment())
            .build();
    workspace.writeLauncher(confFolder(), onNode);
    daemon.start(
        ImmutableList.<String>builder()
            .addAll(onNode)
            .addAll(workspace.java(confFolder()))
            .add("-Djava.io.tmpdir=" + home.resolve("tmp"))
            .add("org.apache.hadoop.yarn.server.nodemanager.NodeManager")
            .build());
  }

  void awaitReady() {
    daemon.awaitLog("Registered with ResourceManager");
  }

  /** Starts the NodeManager again after {@code daemon().kill()} or {@code daemon().stop()}. */
  public void start() {
    launch();
    awaitReady();
  }

  /** Kills the NodeManager with SIGKILL and starts it again. Its containers run on. */
  public void restart() {
    daemon.kill();
    start();
  }

  /** Waits until every container is done. */
  public void awaitEmpty() {
    Waiting.until(
        () ->
            !daemon.isRunning()
                || Http.json(web("/ws/v1/node/containers")).findValuesAsText("state").stream()
                    .allMatch("DONE"::equals),
        () -> "the containers of " + this + " to end");
  }

  void stopDaemons() {
    daemon.kill();
    docker.close();
  }

  void closeHost() {
    host.close();
  }

  @Override
  public String toString() {
    return daemon.toString();
  }
}
