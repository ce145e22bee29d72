package io.yarngpu.sandbox.cluster;

import static com.google.common.base.Preconditions.checkState;

import io.yarngpu.sandbox.support.Checkout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Describes a cluster as its differences from conf/. */
public final class ClusterSpec {
  final List<NodeSpec> nodes = new ArrayList<>();
  final List<String> resourceTypes = new ArrayList<>();
  final Map<String, String> settings = new LinkedHashMap<>();

  final Map<String, String> files = new LinkedHashMap<>();
  final List<String> leftAtDefault = new ArrayList<>();
  final List<String> resourceManagerJvm = new ArrayList<>();
  private final Set<Need> needs = EnumSet.noneOf(Need.class);
  Hadoop hadoop = Hadoop.V3_4_2;
  boolean services;
  boolean highAvailability;
  boolean shortcuts = true;
  Supplier<Path> pluginJar = Checkout::pluginJar;
  Path conf = Checkout.file("conf");

  public ClusterSpec hadoop(Hadoop release) {
    hadoop = release;
    return this;
  }

  public ClusterSpec node(NodeSpec node) {
    nodes.add(node);
    return this;
  }

  /** Adds ZooKeeper and the service API, for {@code yarn app -launch}. */
  public ClusterSpec services() {
    services = true;
    return this;
  }

  /** Runs two ResourceManagers, which elect the active one through ZooKeeper. */
  public ClusterSpec highAvailability() {
    highAvailability = true;
    return this;
  }

  public ClusterSpec fairScheduler() {
    return set(
            "yarn.resourcemanager.scheduler.class",
            "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")
        .set("yarn.scheduler.increment-allocation-mb", 128);
  }

  /**
   * Drops what makes tests quick: the short timers, the JVM options of masters and localizers, and
   * the one small jar that a service takes along in place of all of Hadoop's.
   */
  public ClusterSpec withoutShortcuts() {
    shortcuts = false;
    return this;
  }

  /** Ignores what conf/ says about these keys. */
  public ClusterSpec leaveAtDefault(List<String> keys) {
    leftAtDefault.addAll(keys);
    return this;
  }

  /** Declares resource types beside those of conf/. */
  public ClusterSpec resourceTypes(String... names) {
    resourceTypes.addAll(List.of(names));
    return this;
  }

  /** Sets a key for every daemon and client, in whichever site file it belongs to. */
  public ClusterSpec set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  /** Sets one of the plugin's keys, such as "poll-interval", for every daemon. */
  public ClusterSpec setGpu(String key, Object value) {
    return set(NodeSpec.GPU_PREFIX + key, value);
  }

  /** Options that override those of {@link Hadoop#jvmOptions}. */
  public ClusterSpec resourceManagerJvm(String... options) {
    resourceManagerJvm.addAll(List.of(options));
    return this;
  }

  /** Puts one more file, such as ssl-server.xml, in every configuration folder. */
  public ClusterSpec file(String name, String text) {
    files.put(name, text);
    return this;
  }

  /** Takes the plugin and conf/ from a distribution in place of the source tree. */
  public ClusterSpec install(Path jar, Path confFolder) {
    pluginJar = () -> jar;
    conf = confFolder;
    return this;
  }

  /** Adds to the needs that follow from the description itself. */
  public ClusterSpec needs(Need... more) {
    needs.addAll(List.of(more));
    return this;
  }

  /** Why this machine cannot run the cluster, if it cannot. */
  public Optional<String> shortfall() {
    Set<Need> all = EnumSet.copyOf(needs);
    nodes.forEach(node -> all.addAll(node.needs));
    if (hadoop.javaHome().isEmpty()) {
      all.add(Need.JAVA_8);
    }
    return all.stream().flatMap(need -> need.shortfall().stream()).findFirst();
  }

  /** Returns once every node has registered. */
  public Cluster start() {
    shortfall()
        .ifPresent(
            reason -> {
              throw new IllegalStateException("This cluster " + reason);
            });
    checkState(!services || hadoop.hasServices(), "No service API for Hadoop %s", hadoop);
    return Cluster.start(this);
  }
}
