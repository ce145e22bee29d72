package io.yarngpu.nodemanager;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import io.yarngpu.node.NodeObserver;
import io.yarngpu.nodemanager.TotalsReconciler.Outcome;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the ResourceManager's totals for this node equal to the ledger's. It calls only when one
 * side may have changed.
 */
final class TotalsSync implements NodeObserver, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TotalsSync.class);

  /** Also how soon a new ResourceManager is noticed. */
  private static final Duration TICK = Duration.ofMillis(500);

  /** The ResourceManager applies an update a moment after it has answered. */
  private static final Duration READ_BACK = Duration.ofMillis(50);

  private static final Duration LONGEST_RETRY = Duration.ofSeconds(3);

  /** An operator's updateNodeResource, or a node's expiry, changes the totals unannounced. */
  private static final Duration AUDIT = Duration.ofMinutes(5);

  private final ResourceManagerLink link;
  private final TotalsReconciler reconciler;
  private final Supplier<Map<String, Long>> totals;
  private final Duration deniedRetry;
  private final Semaphore changes = new Semaphore(0);
  private final Thread thread = new Thread(this::run, "yarn-gpu-totals");

  TotalsSync(ResourceManagerLink link, Supplier<Map<String, Long>> totals, Duration deniedRetry) {
    this.link = link;
    this.reconciler = new TotalsReconciler(link);
    this.totals = totals;
    this.deniedRetry = deniedRetry;
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** Why the ResourceManager cannot be told of changes, with the remedy. */
  Optional<String> problem() {
    return reconciler.problem();
  }

  @Override
  public void booksChanged() {
    changes.release();
  }

  @Override
  public void close() {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(2));
  }

  private void run() {
    long epoch = 0;
    boolean everOffered = false;
    Map<String, Long> tried = ImmutableMap.of();
    Outcome outcome = Outcome.CONFIRMED;
    Duration pause = AUDIT;
    Stopwatch sinceAsked = Stopwatch.createStarted();
    try (ResourceManagerLink open = link) {
      while (true) {
        changes.tryAcquire(Comparators.min(pause, TICK).toNanos(), TimeUnit.NANOSECONDS);
        changes.drainPermits();
        Map<String, Long> wanted = totals.get();
        everOffered |= offersAny(wanted);
        long current = open.epoch();
        // The epoch is negative until the node has registered. A node without GPUs never calls.
        if (current < 0 || !everOffered) {
          continue;
        }
        boolean news = current != epoch || !wanted.equals(tried);
        if (news || sinceAsked.elapsed().compareTo(pause) >= 0) {
          epoch = current;
          tried = wanted;
          Duration backedOff =
              news || outcome == Outcome.CONFIRMED ? READ_BACK : pause.multipliedBy(2);
          outcome = reconciler.reconcile(wanted);
          pause = pauseAfter(outcome, backedOff);
          sinceAsked.reset().start();
        }
      }
    } catch (InterruptedException e) {
      LOG.debug("The GPU totals thread has stopped");
    }
  }

  private Duration pauseAfter(Outcome outcome, Duration backedOff) {
    switch (outcome) {
      case CONFIRMED:
        return AUDIT;
      case WRITTEN:
        return READ_BACK;
      case HELD_UP_BY_USE:
        // The chance to lower it comes when a refused container ends, and may be brief.
        return Comparators.min(backedOff, TICK);
      case DENIED:
        return Comparators.min(backedOff, deniedRetry);
      default:
        return Comparators.min(backedOff, LONGEST_RETRY);
    }
  }

  private static boolean offersAny(Map<String, Long> totals) {
    return totals.values().stream().anyMatch(total -> total > 0);
  }
}
