package io.yarngpu.nodemanager;

import com.google.common.base.Splitter;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import javax.annotation.Nullable;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the ResourceManager's totals for this node with the ledger's, and corrects them. */
final class TotalsReconciler {
  /** How one attempt ended. */
  enum Outcome {
    /** The totals were right. */
    CONFIRMED,
    WRITTEN,
    /** A total cannot go lower while so much is in use. */
    HELD_UP_BY_USE,
    DENIED,
    /** The ResourceManager did not answer, or does not list the node as running. */
    UNANSWERED
  }

  private static final Logger LOG = LoggerFactory.getLogger(TotalsReconciler.class);

  private final ResourceManagerLink link;

  /** Only a write that works ends a denial: a read needs no such permission. */
  private boolean denied;

  @Nullable private volatile String problem;

  TotalsReconciler(ResourceManagerLink link) {
    this.link = link;
  }

  /** Why the ResourceManager cannot be told of changes, with the remedy. For any thread. */
  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** For one thread. */
  Outcome reconcile(Map<String, Long> wanted) {
    try {
      Optional<NodeReport> report = link.read();
      return report.isPresent() ? correct(report.get(), wanted) : Outcome.UNANSWERED;
    } catch (IOException | YarnException | RuntimeException e) {
      noteFailure(e);
      return denied ? Outcome.DENIED : Outcome.UNANSWERED;
    }
  }

  private Outcome correct(NodeReport report, Map<String, Long> wanted)
      throws IOException, YarnException {
    Resource capability = Resource.newInstance(report.getCapability());
    Resource used = report.getUsed();
    Map<String, Long> safe = new TreeMap<>();
    // A total below what is in use stalls the node, and can kill containers that have no GPU.
    wanted.forEach(
        (resource, total) ->
            safe.put(
                resource, Math.max(total, used == null ? 0 : used.getResourceValue(resource))));
    if (safe.entrySet().stream()
        .anyMatch(total -> capability.getResourceValue(total.getKey()) != total.getValue())) {
      safe.forEach(capability::setResourceValue);
      link.write(capability);
      denied = false;
      problem = null;
      LOG.info("Told the ResourceManager that this node has {}", safe);
      return Outcome.WRITTEN;
    }
    if (!safe.equals(wanted)) {
      return Outcome.HELD_UP_BY_USE;
    }
    if (!denied) {
      problem = null;
    }
    return Outcome.CONFIRMED;
  }

  private void noteFailure(Exception failure) {
    boolean wasDenied = denied;
    denied =
        Throwables.getCausalChain(failure).stream()
            .anyMatch(
                cause ->
                    cause instanceof AccessControlException
                        || String.valueOf(cause.getMessage()).contains("AccessControlException"));
    boolean isNews = problem == null || denied != wasDenied;
    String remedy =
        denied
            ? "Add the NodeManager's user to "
                + YarnConfiguration.YARN_ADMIN_ACL
                + " (and to security.resourcemanager-administration.protocol.acl), then run"
                + " `yarn rmadmin -refreshAdminAcls`."
            : "Check "
                + YarnConfiguration.RM_ADDRESS
                + " and "
                + YarnConfiguration.RM_ADMIN_ADDRESS
                + ".";
    problem =
        "The ResourceManager cannot be told of changes to this node's GPUs, so it may send"
            + " containers that must be refused. "
            + remedy
            + " ("
            + Splitter.on('\n').splitToList(failure.toString()).get(0)
            + ")";
    if (isNews && !Thread.currentThread().isInterrupted()) {
      LOG.warn(problem);
    }
  }
}
