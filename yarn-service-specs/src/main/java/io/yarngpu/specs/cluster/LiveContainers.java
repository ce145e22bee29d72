package io.yarngpu.specs.cluster;

import com.google.common.base.Stopwatch;
import io.yarngpu.specs.document.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Asks the NodeManagers about containers. */
final class LiveContainers implements ContainerFacts {
  private static final long SILENT_SECONDS = 2;

  private final Cluster cluster;
  private final Map<NodeId, String> webAddresses = new HashMap<>();
  private final Map<String, Optional<NodeId>> nodes = new HashMap<>();
  private final Map<String, String> grants = new HashMap<>();

  /** Addresses that did not answer. Asking again each second would stall the display. */
  private final Set<String> silent = new HashSet<>();

  LiveContainers(Cluster cluster) throws IOException, YarnException {
    this.cluster = cluster;
    for (NodeReport node : cluster.yarn.getNodeReports(NodeState.RUNNING)) {
      webAddresses.put(node.getNodeId(), cluster.web.withScheme(node.getHttpAddress()));
    }
  }

  @Override
  public Optional<String> node(Node container) {
    return nodeOf(container).map(NodeId::toString);
  }

  @Override
  public Optional<String> grant(Node container) {
    String id = container.get("id").text();
    if (!grants.containsKey(id)) {
      ask(container, "/gpus/api?brief").ifPresent(reply -> grants.putAll(grantsIn(reply)));
    }
    return Optional.ofNullable(grants.get(id));
  }

  /** Each container's units in a reply of {@code /gpus/api}. */
  static Map<String, String> grantsIn(Node reply) {
    Map<String, String> found = new HashMap<>();
    for (Node lease : reply.get("leases").items()) {
      List<String> units = new ArrayList<>();
      for (Node unit : lease.get("units").items()) {
        String id = unit.get("id").textOr("");
        String label = unit.get("label").textOr(id);
        units.add(label.contains(id) ? label : label + " " + id);
      }
      if (!units.isEmpty()) {
        found.put(lease.get("container").textOr(""), String.join(", ", units));
      }
    }
    return found;
  }

  @Override
  public Optional<String> failure(Node container) {
    return detail(container, "diagnostics").filter(text -> !text.isEmpty());
  }

  @Override
  public boolean isRestarting(Node container) {
    return detail(container, "state").filter("RELAUNCHING"::equals).isPresent();
  }

  private Optional<String> detail(Node container, String field) {
    return ask(container, "/ws/v1/node/containers/" + container.get("id").text())
        .map(reply -> reply.get("container").or(reply).get(field).textOr("").trim());
  }

  private Optional<Node> ask(Node container, String path) {
    Optional<String> address =
        nodeOf(container).map(webAddresses::get).filter(known -> !silent.contains(known));
    Stopwatch waited = Stopwatch.createStarted();
    Optional<Node> reply = address.flatMap(known -> cluster.web.get(known + path));
    if (!reply.isPresent() && waited.elapsed(TimeUnit.SECONDS) >= SILENT_SECONDS) {
      address.ifPresent(silent::add);
    }
    return reply;
  }

  /** The status names only the host, on which there may be several NodeManagers. */
  private Optional<NodeId> nodeOf(Node container) {
    return nodes.computeIfAbsent(
        container.get("id").text(),
        id -> {
          String host = container.get("bare_host").textOr("");
          List<NodeId> onHost =
              webAddresses.keySet().stream()
                  .filter(node -> node.getHost().equals(host))
                  .collect(Collectors.toList());
          try {
            return Optional.of(
                onHost.size() == 1
                    ? onHost.get(0)
                    : cluster
                        .yarn
                        .getContainerReport(ContainerId.fromString(id))
                        .getAssignedNode());
          } catch (IOException | YarnException alreadyGone) {
            return Optional.empty();
          }
        });
  }
}
