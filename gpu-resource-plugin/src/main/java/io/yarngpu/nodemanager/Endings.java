package io.yarngpu.nodemanager;

import com.google.common.collect.ImmutableMap;
import io.yarngpu.allocation.Demand;
import io.yarngpu.allocation.Lease;
import io.yarngpu.isolation.PlainContainers;
import io.yarngpu.node.GpuNode;
import java.util.concurrent.Executor;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEventType;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/** Follows containers' states, the one signal that covers every way of ending. */
final class Endings implements ContainerListener {
  private final GpuNode node;
  private final ContainerFacts facts;
  private final LeaseStore store;
  private final PlainContainers plain;
  private final Executor background;

  Endings(
      GpuNode node,
      ContainerFacts facts,
      LeaseStore store,
      PlainContainers plain,
      Executor background) {
    this.node = node;
    this.facts = facts;
    this.store = store;
    this.plain = plain;
    this.background = background;
  }

  @Override
  public void postTransition(
      ContainerImpl container, ContainerState before, ContainerState after, ContainerEvent event) {
    String id = container.getContainerId().toString();
    if (after == ContainerState.DONE) {
      if (before == ContainerState.EXITED_WITH_FAILURE
          && node.ledger().books().leases().containsKey(id)) {
        node.suspectCards();
      }
      if (before != after) {
        done(container.getContainerId());
      }
    } else if (ContainerFacts.isEnding(after)) {
      node.ledger().ending(id);
    } else if (event.getType() == ContainerEventType.UPDATE_CONTAINER_TOKEN
        && after != ContainerState.NEW) {
      refuseResize(container, id, after);
    }
  }

  private void done(ContainerId container) {
    boolean stored = node.ledger().books().unmatched().containsKey(container.toString());
    boolean held = node.release(container.toString()).isPresent();
    background.execute(
        () -> {
          if (stored || held) {
            store.forget(container);
          }
          plain.cleanUpAfter(container.toString());
        });
  }

  /**
   * The ResourceManager has changed its own books already, so stopping the container is the only
   * way to make them true.
   */
  private void refuseResize(Container container, String id, ContainerState state) {
    Lease lease = node.ledger().books().leases().get(id);
    boolean notLaunchedYet =
        state == ContainerState.LOCALIZING || state == ContainerState.SCHEDULED;
    if (lease == null && (notLaunchedYet || node.ledger().books().unmatched().containsKey(id))) {
      return;
    }
    Demand held = lease == null ? Demand.of(ImmutableMap.of()) : lease.demand();
    Demand asked = facts.demand(container);
    if (!asked.equals(held) || (lease != null && ContainerFacts.isOpportunistic(container))) {
      container.sendKillEvent(
          ContainerExitStatus.ABORTED,
          "Stopped after an update from "
              + held.describe()
              + " to "
              + asked.describe()
              + (asked.equals(held) ? " as an opportunistic container" : "")
              + ": devices cannot be given to a running container or taken from it. Keep these"
              + " counts and the execution type in an update, or ask for a new container.");
    }
  }
}
