package io.yarngpu.nodemanager;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEventType;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/**
 * Delivers an exit that Hadoop drops. After a restart it launches a queued container before it has
 * initialised it; the launch fails, and a container that is still NEW cannot take that event. It
 * would never be done, and would keep its GPUs for ever. A container counts as queued all the while
 * that it waits for a card.
 */
final class LostExits implements ContainerListener {
  private final Map<ContainerId, ContainerEvent> dropped = new ConcurrentHashMap<>();
  private final Executor background;

  LostExits(Executor background) {
    this.background = background;
  }

  @Override
  public void preTransition(ContainerImpl container, ContainerState before, ContainerEvent event) {
    if (before == ContainerState.NEW
        && event.getType() == ContainerEventType.CONTAINER_EXITED_WITH_FAILURE) {
      dropped.put(container.getContainerId(), event);
    }
  }

  @Override
  public void postTransition(
      ContainerImpl container, ContainerState before, ContainerState after, ContainerEvent event) {
    if (before == ContainerState.NEW && after != ContainerState.NEW) {
      ContainerEvent exit = dropped.remove(container.getContainerId());
      if (exit != null && after == ContainerState.SCHEDULED) {
        background.execute(() -> container.handle(exit));
      }
    }
  }
}
