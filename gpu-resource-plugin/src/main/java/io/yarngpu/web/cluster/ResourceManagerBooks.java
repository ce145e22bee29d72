package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import io.yarngpu.web.Viewer;
import io.yarngpu.web.WebAddresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.QueueACL;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AbstractYarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.AppSchedulingInfo;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplication;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerApplicationAttempt;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.SchedulerNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.PendingAsk;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.AppPlacementAllocator;
import org.apache.hadoop.yarn.server.scheduler.SchedulerRequestKey;
import org.apache.hadoop.yarn.util.resource.Resources;

/**
 * Reads a ResourceManager through what all its schedulers share. It keeps nothing, because a
 * failover replaces the context and the scheduler.
 */
final class ResourceManagerBooks implements ClusterBooks {
  private final ResourceManager resourceManager;
  private final String scheme;

  ResourceManagerBooks(ResourceManager resourceManager) {
    this.resourceManager = resourceManager;
    this.scheme = WebAddresses.scheme(resourceManager.getConfig());
  }

  @Override
  public ImmutableList<ClusterNode> nodes() {
    if (!isActive()) {
      return ImmutableList.of();
    }
    RMContext context = resourceManager.getRMContext();
    // A NodeManager without a fixed port comes back under a new id, and the old one lingers.
    Map<String, RMNode> byWebAddress = new HashMap<>();
    Stream.concat(
            context.getRMNodes().values().stream(),
            context.getInactiveRMNodes().values().stream()
                .filter(node -> node.getState() == NodeState.LOST && node.getHttpPort() > 0))
        .forEach(
            node ->
                byWebAddress.merge(
                    node.getHttpAddress(),
                    node,
                    BinaryOperator.maxBy(Comparator.comparing(RMNode::getLastHealthReportTime))));
    return byWebAddress.values().stream().map(this::describe).collect(toImmutableList());
  }

  private ClusterNode describe(RMNode node) {
    SchedulerNode scheduled = scheduler().getSchedulerNode(node.getNodeID());
    return ClusterNode.of(
        node.getNodeID().toString(),
        scheme + node.getHttpAddress(),
        node.getState(),
        scheduled == null ? "" : scheduled.getPartition(),
        Resources.clone(node.getTotalCapability()),
        Resources.clone(
            scheduled == null ? node.getTotalCapability() : scheduled.getUnallocatedResource()));
  }

  @Override
  public ImmutableList<WaitingApplication> waiting() {
    if (!isActive()) {
      return ImmutableList.of();
    }
    List<WaitingApplication> waiting = new ArrayList<>();
    for (Map.Entry<ApplicationId, ? extends SchedulerApplication<?>> entry :
        scheduler().getSchedulerApplications().entrySet()) {
      SchedulerApplicationAttempt attempt = entry.getValue().getCurrentAppAttempt();
      RMApp app = resourceManager.getRMContext().getRMApps().get(entry.getKey());
      if (attempt != null && app != null) {
        Multiset<Shape> asks = asksForGpus(attempt.getAppSchedulingInfo());
        if (!asks.isEmpty()) {
          waiting.add(
              WaitingApplication.of(
                  entry.getKey(), app.getName(), app.getUser(), app.getQueue(), asks));
        }
      }
    }
    return ImmutableList.sortedCopyOf(Comparator.comparing(WaitingApplication::id), waiting);
  }

  private static Multiset<Shape> asksForGpus(AppSchedulingInfo info) {
    Multiset<Shape> asks = LinkedHashMultiset.create();
    for (SchedulerRequestKey key : info.getSchedulerKeys()) {
      AppPlacementAllocator<SchedulerNode> allocator = info.getAppPlacementAllocator(key);
      PendingAsk ask = info.getPendingAsk(key);
      if (allocator != null
          && ask.getCount() > 0
          && ClusterNode.devicesOf(ask.getPerAllocationResource()).findAny().isPresent()) {
        asks.add(
            Shape.of(
                Resources.clone(ask.getPerAllocationResource()),
                Strings.nullToEmpty(allocator.getPrimaryRequestedNodePartition())),
            ask.getCount());
      }
    }
    return asks;
  }

  /** The rule of the ResourceManager's own application page. */
  @Override
  public boolean mayView(Viewer viewer, ApplicationId application, String owner) {
    if (resourceManager
        .getApplicationACLsManager()
        .checkAccess(viewer.user(), ApplicationAccessType.VIEW_APP, owner, application)) {
      return true;
    }
    RMApp app = resourceManager.getRMContext().getRMApps().get(application);
    return app != null
        && resourceManager
            .getQueueACLsManager()
            .checkAccess(viewer.user(), QueueACL.ADMINISTER_QUEUE, app, viewer.address(), null);
  }

  private boolean isActive() {
    return resourceManager.getRMContext().getHAServiceState()
        == HAServiceProtocol.HAServiceState.ACTIVE;
  }

  private AbstractYarnScheduler<?, ?> scheduler() {
    return (AbstractYarnScheduler<?, ?>) resourceManager.getResourceScheduler();
  }
}
