package io.yarngpu.node;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.yarngpu.allocation.Catalogue;
import io.yarngpu.allocation.Cataloguer;
import io.yarngpu.allocation.HandOver;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Ledger;
import io.yarngpu.config.GpuSettings;
import io.yarngpu.discovery.Discovery;
import io.yarngpu.discovery.Driver;
import io.yarngpu.discovery.ProcessTable;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's GPUs: the ledger, and the one thread that talks to the driver on its behalf. */
public final class GpuNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GpuNode.class);
  private static final Duration SOONEST_RECHECK = Duration.ofMillis(100);

  private final GpuSettings settings;

  private final Surveyor surveyor;
  private final Cataloguer cataloguer;
  private final Leftovers leftovers;
  private final Ledger ledger;
  private final HandOverCheck handOverCheck;
  private final ChangeLog changeLog = new ChangeLog();
  private final List<NodeObserver> observers = new CopyOnWriteArrayList<>();
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicBoolean suspicious = new AtomicBoolean();
  private final CountDownLatch firstPoll = new CountDownLatch(1);
  private final Thread poller = new Thread(this::run, "yarn-gpu-poller");
  private long nextEarlyPoll = System.nanoTime();
  private volatile Survey survey = Survey.BEFORE_FIRST_POLL;

  /**
   * Creates a node that has not yet asked the driver anything.
   *
   * @param declared the resource types of resource-types.xml
   * @param isAlive whether a container id is that of a container that has not ended
   */
  public GpuNode(
      GpuSettings settings,
      Set<String> declared,
      Driver driver,
      ProcessTable processes,
      Predicate<String> isAlive) {
    this.settings = settings;
    Discovery discovery = new Discovery(driver);
    this.surveyor = new Surveyor(discovery, settings);
    this.cataloguer = new Cataloguer(settings, declared);
    this.leftovers = new Leftovers(processes, isAlive);
    this.ledger =
        new Ledger(
            cataloguer.provisional(),
            settings.handOverTimeout(),
            settings.killNoticeDelay(),
            () -> observers.forEach(NodeObserver::booksChanged));
    this.handOverCheck = new HandOverCheck(discovery, leftovers, ledger);
  }

  public GpuSettings settings() {
    return settings;
  }

  public Ledger ledger() {
    return ledger;
  }

  public Survey survey() {
    return survey;
  }

  public void observe(NodeObserver observer) {
    observers.add(observer);
  }

  /** Starts polling, and waits no longer than this for the first result. */
  public void start(Duration patience) {
    poller.setDaemon(true);
    poller.start();
    if (!Uninterruptibles.awaitUninterruptibly(firstPoll, patience)) {
      LOG.warn(
          "nvidia-smi has not answered in {} s. GPUs will be offered when it does.",
          patience.getSeconds());
    }
  }

  /** Ends the container's lease, if it has one, and has its cards checked. Never blocks. */
  public Optional<Lease> release(String container) {
    Optional<Lease> ended = ledger.release(container);
    if (ended.isPresent()) {
      wakeUps.release();
    }
    return ended;
  }

  /**
   * Brings the next poll forward. For a holder that has failed, whose summary should say whether a
   * card was the cause before its logs are collected.
   */
  public void suspectCards() {
    suspicious.set(true);
  }

  @Override
  public void close() {
    poller.interrupt();
    Uninterruptibles.joinUninterruptibly(poller, Duration.ofSeconds(5));
  }

  private void run() {
    long nextPoll = System.nanoTime();
    try {
      while (true) {
        wakeUps.drainPermits();
        // Taken before the probe: only a probe that began after a release can show the card empty.
        List<HandOver> pending = ledger.books().handOvers();
        try {
          if (System.nanoTime() - nextPoll >= 0
              || (!pending.isEmpty() && isWorthAnEarlyPoll())
              || !handOverCheck.cheaply(pending, survey)) {
            try {
              poll(pending);
            } finally {
              nextPoll = System.nanoTime() + pauseAfterPoll().toNanos();
            }
          }
          changeLog.record(survey, ledger.books());
        } catch (RuntimeException e) {
          LOG.error("A GPU poll failed; polling goes on", e);
        }
        firstPoll.countDown();
        wakeUps.tryAcquire(
            Math.min(nextPoll - System.nanoTime(), untilRecheck().toNanos()), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException e) {
      LOG.debug("The GPU poller has stopped");
    }
  }

  /**
   * Limited, so that a job which fails in a loop neither loads the driver nor hurries a sick card's
   * clean polls.
   */
  private boolean isWorthAnEarlyPoll() {
    long now = System.nanoTime();
    if (!suspicious.getAndSet(false) || now - nextEarlyPoll < 0) {
      return false;
    }
    nextEarlyPoll = now + settings.pollInterval().toNanos();
    return true;
  }

  /** Keeps to the interval, but leaves a slow driver at rest for half of it. */
  private Duration pauseAfterPoll() {
    Duration interval = settings.pollInterval();
    return Comparators.max(interval.minus(survey.probeTime()), interval.dividedBy(2));
  }

  /** A leftover is looked at often at first, since most are processes that are just ending. */
  private Duration untilRecheck() {
    return ledger.books().handOvers().stream()
        .map(handOver -> handOver.age().dividedBy(4).plus(SOONEST_RECHECK))
        .min(Comparator.naturalOrder())
        .orElse(settings.pollInterval());
  }

  private void poll(List<HandOver> pending) throws InterruptedException {
    Survey latest = surveyor.next(survey);
    survey = latest;
    observers.forEach(observer -> observer.polled(latest));
    String driverProblem = latest.driverProblem();
    Catalogue catalogue = cataloguer.of(latest.cards(), latest.topology(), driverProblem);
    if (driverProblem == null) {
      leftovers.unbooked(catalogue, ledger.books(), latest).forEach(ledger::holdBack);
    }
    ledger.offer(catalogue);
    handOverCheck.afterPoll(pending, latest);
  }
}
