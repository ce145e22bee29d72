package io.yarngpu.sandbox.cluster;

import static com.google.common.base.Preconditions.checkArgument;

import io.yarngpu.sandbox.support.Ports;
import io.yarngpu.sandbox.support.Users;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** conf/, moved to loopback and a temporary folder, with timers short enough for tests. */
final class ClusterSettings {
  private final Map<String, String> settings;

  private ClusterSettings(Path conf) {
    settings = SiteFiles.read(conf);
  }

  static Map<String, String> of(ClusterSpec spec, Workspace workspace, String zooKeeper) {
    ClusterSettings cluster = new ClusterSettings(spec.conf);
    for (String key : spec.leftAtDefault) {
      checkArgument(cluster.settings.remove(key) != null, "conf/ does not set %s", key);
    }
    Path data = Users.jobUsersFolder(workspace.root().resolve("data"));
    cluster.set("hadoop.tmp.dir", data.resolve("tmp"));
    cluster.set(
        "yarn.admin.acl", String.join(",", Users.current(), Users.executorUser(), Users.jobUser()));
    spec.resourceTypes.forEach(
        type ->
            cluster.settings.merge("yarn.resource-types", type, (old, more) -> old + "," + more));
    cluster.resourceManagers(spec.highAvailability, zooKeeper);
    cluster.services(spec, data, zooKeeper);
    if (spec.shortcuts) {
      cluster.shortTimers();
      cluster.quickJvms(spec.hadoop);
    }
    cluster.smallDaemons();
    cluster.settings.putAll(spec.settings);
    return cluster.settings;
  }

  private void set(String key, Object value) {
    settings.put(key, value.toString());
  }

  private void resourceManagers(boolean highAvailability, String zooKeeper) {
    String prefix = "yarn.resourcemanager.";
    set(prefix + "hostname", "127.0.0.1");
    set(prefix + "recovery.enabled", true);
    for (String id : highAvailability ? List.of(".rm0", ".rm1") : List.of("")) {
      for (String service :
          List.of("", "scheduler.", "resource-tracker.", "admin.", "webapp.", "webapp.https.")) {
        set(prefix + service + "address" + id, Ports.freeAddress());
      }
    }
    if (highAvailability) {
      set(prefix + "ha.enabled", true);
      set(prefix + "ha.rm-ids", "rm0,rm1");
      set(prefix + "cluster-id", "sandbox");
      set(
          prefix + "store.class",
          "org.apache.hadoop.yarn.server.resourcemanager.recovery.ZKRMStateStore");
      set("hadoop.zk.address", zooKeeper);
    }
  }

  private void services(ClusterSpec spec, Path data, String zooKeeper) {
    if (!spec.services) {
      set("yarn.webapp.api-service.enable", false);
    }
    set("hadoop.registry.zk.quorum", zooKeeper);
    set("yarn.service.base.path", data.resolve("services"));
    set("yarn.service.framework.path", data.resolve("framework/service-dep.tar.gz"));
  }

  private void quickJvms(Hadoop hadoop) {
    set("yarn.service.am.java.opts", String.join(" ", hadoop.jvmOptions()));
    set("yarn.nodemanager.container-localizer.java.opts", String.join(" ", hadoop.jvmOptions()));
  }

  private void shortTimers() {
    set("yarn.service.readiness-check-interval.seconds", 1);
    set("yarn.service.container-failure.retry-interval-ms", 500);
    set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 100);
    set("yarn.resourcemanager.connect.retry-interval.ms", 200);
    set("yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 0);
    set("yarn.client.nodemanager-connect.retry-interval-ms", 200);
    set("yarn.client.application-client-protocol.poll-interval-ms", 50);
    set("ipc.client.connect.retry.interval", 100);
    set("yarn.nodemanager.container-monitor.interval-ms", 1000);
    set("yarn.nodemanager.container-retry-minimum-interval-ms", 100);
    set("yarn.nodemanager.runtime.linux.docker.stop.grace-period", 1);
    set("yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments", 16);
  }

  private void smallDaemons() {
    set("yarn.resourcemanager.client.thread-count", 4);
    set("yarn.resourcemanager.scheduler.client.thread-count", 4);
    set("yarn.resourcemanager.resource-tracker.client.thread-count", 4);
    set("yarn.scheduler.minimum-allocation-mb", 128);
    // All nodes have one host name.
    set("yarn.scheduler.include-port-in-node-name", true);
  }
}
