package io.yarngpu.nodemanager;

import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Ledger;
import io.yarngpu.usage.Summaries;
import io.yarngpu.usage.SummaryFile;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a container's summary at the first sign of its end, well before its logs are collected.
 */
final class SummaryTrigger implements ContainerListener {
  private static final Logger LOG = LoggerFactory.getLogger(SummaryTrigger.class);

  private final Context context;
  private final Ledger ledger;
  private final Summaries summaries;
  private final Function<Holder, SummaryFile.Creator> creators;
  private final Executor background;

  SummaryTrigger(
      Context context,
      Ledger ledger,
      Summaries summaries,
      Function<Holder, SummaryFile.Creator> creators,
      Executor background) {
    this.context = context;
    this.ledger = ledger;
    this.summaries = summaries;
    this.creators = creators;
    this.background = background;
  }

  @Override
  public void postTransition(
      ContainerImpl container, ContainerState before, ContainerState after, ContainerEvent event) {
    if (!ContainerFacts.isEnding(after) || ContainerFacts.isEnding(before)) {
      return;
    }
    try {
      Lease lease = ledger.books().leases().get(container.getContainerId().toString());
      if (lease != null) {
        summaries.finish(
            lease,
            container.cloneAndGetContainerStatus().getExitStatus(),
            new SummaryFile(
                logFolder(container, lease.holder()), creators.apply(lease.holder()), background));
      }
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("No GPU summary for {}", container.getContainerId(), e);
    }
  }

  /** Hadoop forgets a container's folder over a restart. It has one under every log root. */
  private Path logFolder(ContainerImpl container, Holder holder) {
    String known = container.getLogDir();
    return known != null
        ? Paths.get(known)
        : Paths.get(
            context.getLocalDirsHandler().getLogDirs().get(0),
            holder.application(),
            holder.container());
  }
}
