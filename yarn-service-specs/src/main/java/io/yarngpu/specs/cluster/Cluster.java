package io.yarngpu.specs.cluster;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.yarngpu.specs.document.Findings;
import io.yarngpu.specs.document.JsonText;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.api.records.ResourceTypeInfo;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.service.conf.YarnServiceConf;
import org.apache.hadoop.yarn.service.utils.ServiceApiUtil;
import org.apache.hadoop.yarn.service.utils.SliderFileSystem;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** A connection to the cluster that the Hadoop configuration names. */
public final class Cluster implements AutoCloseable {
  private static final int CONNECT_WAIT_MILLIS = 5_000;

  final Configuration conf;
  final YarnClient yarn;
  final WebClient web;
  final HadoopLog log;
  private final Map<String, String> units = new LinkedHashMap<>();

  private Cluster(HadoopLog log) {
    this.log = log;
    conf = new YarnConfiguration();
    // Hadoop's own settings retry for fifteen minutes, in silence.
    conf.setLong(
        YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
        HAUtil.isHAEnabled(conf) ? 4 * CONNECT_WAIT_MILLIS : CONNECT_WAIT_MILLIS);
    conf.setLong(
        YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, CONNECT_WAIT_MILLIS / 2);
    conf.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
    conf.setInt(
        CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_ON_SOCKET_TIMEOUTS_KEY, 0);
    conf.setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_TIMEOUT_KEY, CONNECT_WAIT_MILLIS);
    yarn = YarnClient.createYarnClient();
    web = new WebClient(conf);
  }

  public static Cluster connect() {
    Cluster cluster = new Cluster(HadoopLog.install());
    cluster.web.trustTheCluster();
    try {
      cluster.yarn.init(cluster.conf);
      cluster.yarn.start();
      List<ResourceTypeInfo> types = cluster.yarn.getResourceTypeInfo();
      // Else the client drops every type that its own resource-types.xml lacks.
      ResourceUtils.reinitializeResources(types);
      types.forEach(type -> cluster.units.put(type.getName(), type.getDefaultUnit()));
      return cluster;
    } catch (IOException | YarnException | RuntimeException e) {
      cluster.close();
      throw new ClusterException(
          "cannot reach the ResourceManager at "
              + cluster.conf.get(YarnConfiguration.RM_ADDRESS)
              + " (see yarn-site.xml)",
          e);
    }
  }

  /** Checks a spec against the nodes and the queue, and has Hadoop validate it. */
  public void check(Node spec, Findings findings) {
    boolean wellFormed = !findings.hasErrors();
    try {
      ClusterState state = state(spec);
      findings.attempt(
          () -> CapacityCheck.check(spec, queueOf(spec), masterSize(spec, state), state, findings));
    } catch (Problem problem) {
      findings.add(problem);
    }
    if (wellFormed && spec.get("name").isPresent()) {
      validateWithHadoop(spec, findings);
    }
  }

  /** Hadoop's validation adds what needs the cluster: source files, saved services, Kerberos. */
  private void validateWithHadoop(Node spec, Findings findings) {
    try {
      ServiceApiUtil.validateAndResolveService(
          ServiceApiUtil.jsonSerDeser.fromJson(JsonText.of(PlacementScopes.forClient(spec))),
          new SliderFileSystem(conf),
          conf);
    } catch (IOException | RuntimeException e) {
      findings.error(
          spec.at(), "Hadoop refuses the service: " + e.getMessage(), "correct what it names");
    }
  }

  ClusterState state(Node spec) {
    List<ClusterState.Machine> nodes = new ArrayList<>();
    try {
      for (NodeReport node : yarn.getNodeReports(NodeState.RUNNING)) {
        Amounts total = amounts(node.getCapability());
        nodes.add(
            ClusterState.Machine.of(
                total, node.getUsed() == null ? total : total.minus(amounts(node.getUsed()), 1)));
      }
    } catch (IOException | YarnException e) {
      throw new ClusterException("cannot list the nodes", e);
    }
    Optional<SchedulerReport> scheduler =
        web.resourceManagers().stream()
            .map(address -> web.get(address + "/ws/v1/cluster/scheduler"))
            .filter(Optional::isPresent)
            .findFirst()
            .map(reply -> new SchedulerReport(reply.get()));
    Amounts minimum =
        Amounts.of(
            ImmutableMap.of(
                Amounts.MEMORY,
                    conf.getLong(
                        YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_MB,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_MB),
                Amounts.VCORES,
                    conf.getLong(
                        YarnConfiguration.RM_SCHEDULER_MINIMUM_ALLOCATION_VCORES,
                        YarnConfiguration.DEFAULT_RM_SCHEDULER_MINIMUM_ALLOCATION_VCORES)));
    return ClusterState.of(
        units,
        minimum,
        nodes,
        scheduler.flatMap(report -> report.queue(queueOf(spec))),
        scheduler.map(SchedulerReport::names).orElse(ImmutableSet.of()));
  }

  private String queueOf(Node spec) {
    String queue = spec.get("queue").textOr("");
    return queue.isEmpty() ? conf.get(YarnServiceConf.YARN_QUEUE, "default") : queue;
  }

  private Amounts masterSize(Node spec, ClusterState state) {
    long memory =
        spec.get("configuration", "properties", YarnServiceConf.AM_RESOURCE_MEM)
            .countOr(
                conf.getLong(
                    YarnServiceConf.AM_RESOURCE_MEM, YarnServiceConf.DEFAULT_KEY_AM_RESOURCE_MEM));
    return Amounts.of(
        ImmutableMap.of(
            Amounts.MEMORY,
            Math.max(memory, state.minimum().get(Amounts.MEMORY)),
            Amounts.VCORES,
            1L));
  }

  private static Amounts amounts(Resource resource) {
    Map<String, Long> values = new LinkedHashMap<>();
    for (ResourceInformation entry : resource.getResources()) {
      values.put(entry.getName(), entry.getValue());
    }
    return Amounts.of(values);
  }

  @Override
  public void close() {
    yarn.stop();
  }
}
