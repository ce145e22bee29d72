package io.yarngpu.allocation;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import javax.annotation.Nullable;

/**
 * The one owner of who holds what. Its monitor guards every field, and nothing under it does I/O.
 */
public final class Ledger {
  private final Duration handOverTimeout;
  private final Duration killNoticeDelay;
  private final Runnable onChange;
  private final RefusalBrake brake;

  private final Map<String, Lease> leases = new LinkedHashMap<>();
  private final List<HandOver> handOvers = new ArrayList<>();
  private final Map<String, Integer> unmatched = new LinkedHashMap<>();

  /** Containers that may still be granted a lease. */
  private final Set<String> expected = new HashSet<>();

  /** Holders that are on their way out. */
  private final Set<String> ending = new HashSet<>();

  private final AtomicLong grants = new AtomicLong();
  private final AtomicLong waits = new AtomicLong();
  private Catalogue catalogue;
  private volatile Books books;

  /**
   * Creates an empty ledger.
   *
   * @param handOverTimeout the longest wait for a unit whose holder is ending
   * @param killNoticeDelay the longest wait for a unit whose holder is not known to be ending: the
   *     ResourceManager frees a container at once if it has not yet heard of its launch
   * @param onChange called under the lock, so it must not block
   */
  public Ledger(
      Catalogue catalogue, Duration handOverTimeout, Duration killNoticeDelay, Runnable onChange) {
    this.catalogue = catalogue;
    this.handOverTimeout = handOverTimeout;
    this.killNoticeDelay = Comparators.min(killNoticeDelay, handOverTimeout);
    this.onChange = onChange;
    this.brake = new RefusalBrake(this.killNoticeDelay, handOverTimeout);
    this.books = Books.of(catalogue, leases, handOvers, unmatched);
  }

  public Books books() {
    return books;
  }

  /** Leases granted since the start. */
  public long grants() {
    return grants.get();
  }

  /** Containers that had to wait since the start. */
  public long waits() {
    return waits.get();
  }

  public synchronized void offer(Catalogue latest) {
    catalogue = latest;
    publish();
  }

  /**
   * Must precede {@link #acquire}. The caller then checks that the container is alive, so that an
   * end either comes before that check or cancels the acquisition.
   */
  public synchronized void expect(String container) {
    expected.add(container);
  }

  /**
   * Grants the demand, waiting for a bounded time for units that are about to be free. Asking again
   * returns the same lease.
   *
   * @return empty if the container was ended first
   */
  public synchronized Optional<Lease> acquire(Holder holder, Demand demand)
      throws Refusal, InterruptedException {
    demand.validate();
    long start = System.nanoTime();
    Duration braking = brake.delayAt(start);
    boolean waiting = false;
    while (!leases.containsKey(holder.container()) && expected.contains(holder.container())) {
      Picker picker = new Picker(books, demand);
      Optional<List<Offer>> picked = picker.pick();
      if (picked.isPresent()) {
        grant(holder, demand, picked.get());
        break;
      }
      boolean soonFree = picker.couldMeet(this::isFreeOrLeaving);
      boolean forWantOfASickUnit =
          !soonFree && picker.couldMeet(standing -> !isStaying(standing.lease()));
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      Duration left =
          Comparators.max(patience(picker, soonFree), forWantOfASickUnit ? braking : Duration.ZERO)
              .minus(waited);
      if (left.isNegative() || left.isZero()) {
        if (forWantOfASickUnit) {
          brake.shortageEnded(System.nanoTime(), /* refused= */ true);
        }
        throw picker.explainShortage(waited);
      }
      if (!waiting) {
        waiting = true;
        waits.incrementAndGet();
      }
      TimeUnit.NANOSECONDS.timedWait(this, left.toNanos());
    }
    if (waiting && !braking.isZero()) {
      brake.shortageEnded(System.nanoTime(), /* refused= */ false);
    }
    return Optional.ofNullable(leases.get(holder.container()));
  }

  private void grant(Holder holder, Demand demand, List<Offer> offers) {
    Set<Integer> earlierPids = new HashSet<>();
    offers.forEach(offer -> earlierPids.addAll(offer.pids()));
    leases.put(
        holder.container(),
        Lease.of(
            holder,
            Lists.transform(offers, Offer::unit),
            demand.models(),
            earlierPids,
            Instant.now()));
    grants.incrementAndGet();
    publish();
  }

  private Duration patience(Picker picker, boolean soonFree) {
    if (catalogue.provisional() || soonFree) {
      return handOverTimeout;
    }
    return !unmatched.isEmpty() || picker.couldMeet(Ledger::inService)
        ? killNoticeDelay
        : Duration.ZERO;
  }

  private static boolean inService(Standing standing) {
    return standing.state() != Standing.State.OUT_OF_SERVICE
        && standing.offer().outOfService() == null;
  }

  private boolean isFreeOrLeaving(Standing standing) {
    return inService(standing) && !isStaying(standing.lease());
  }

  private boolean isStaying(@Nullable Lease lease) {
    return lease != null && !ending.contains(lease.holder().container());
  }

  /** Books a lease from before a restart, whatever has become of its units. */
  public synchronized void restore(Lease lease) {
    leases.put(lease.holder().container(), lease);
    publish();
  }

  /** Stops all grants of GPUs until this container's cards are matched or it ends. */
  public synchronized void restoreUnmatched(String container, int cards) {
    unmatched.put(container, cards);
    publish();
  }

  /** Books the lease of an unmatched container. Returns false if that has ended meanwhile. */
  public synchronized boolean match(Lease lease) {
    boolean alive = unmatched.remove(lease.holder().container()) != null;
    if (alive) {
      restore(lease);
    }
    return alive;
  }

  /** The container is being stopped: it waits no longer, and others may wait for its units. */
  public synchronized void ending(String container) {
    expected.remove(container);
    if (leases.containsKey(container)) {
      ending.add(container);
    }
    notifyAll();
  }

  /** The one place where a lease ends. Returns it the first time only. */
  public synchronized Optional<Lease> release(String container) {
    boolean known = expected.remove(container);
    known |= unmatched.remove(container) != null;
    ending.remove(container);
    Lease lease = leases.remove(container);
    if (lease != null) {
      holdBack(lease);
    } else if (known) {
      publish();
    }
    return Optional.ofNullable(lease);
  }

  /** Keeps an ended lease's cards and MIG instances from others until they are seen empty. */
  public synchronized void holdBack(Lease ended) {
    ended.units().stream()
        .filter(Unit::needsHandOver)
        .forEach(unit -> handOvers.add(HandOver.begin(unit, ended)));
    publish();
  }

  /**
   * Records what a probe found.
   *
   * @param findings for hand-overs that began before the probe did: what is in the way, if anything
   */
  public synchronized void settle(Map<HandOver, Optional<String>> findings) {
    findings.forEach(
        (handOver, obstacle) -> {
          if (handOvers.removeIf(handOver::isSameAs) && obstacle.isPresent()) {
            handOvers.add(handOver.obstructed(obstacle.get(), handOverTimeout));
          }
        });
    publish();
  }

  private void publish() {
    books = Books.of(catalogue, leases, handOvers, unmatched);
    notifyAll();
    onChange.run();
  }
}
