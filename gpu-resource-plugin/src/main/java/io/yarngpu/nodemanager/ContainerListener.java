package io.yarngpu.nodemanager;

import org.apache.hadoop.yarn.server.nodemanager.ContainerStateTransitionListener;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/**
 * Hears of containers' changes of state. It runs on the NodeManager's event thread, which must not
 * wait, and where an exception would stop the daemon.
 */
interface ContainerListener extends ContainerStateTransitionListener {
  @Override
  default void init(Context context) {}

  @Override
  default void preTransition(
      ContainerImpl container, ContainerState before, ContainerEvent event) {}

  default void listenTo(Context context) {
    ((NodeManager.DefaultContainerStateListener) context.getContainerStateTransitionListener())
        .addListener(this);
  }
}
