package io.yarngpu.web.cluster;

import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.Comparator;
import java.util.function.Predicate;

/** The ResourceManager's books at one moment. */
@AutoValue
abstract class Roster {
  /** By name. */
  abstract ImmutableList<ClusterNode> nodes();

  abstract ImmutableList<WaitingApplication> waiting();

  abstract ImmutableMap<Shape, Prospect> prospects();

  /** On the clock of {@link System#nanoTime}. */
  abstract long takenNanos();

  static Roster of(ImmutableList<ClusterNode> nodes, ImmutableList<WaitingApplication> waiting) {
    return new AutoValue_Roster(
        ImmutableList.sortedCopyOf(Comparator.comparing(ClusterNode::sortKey), nodes),
        waiting,
        Prospect.ofAll(waiting, nodes),
        System.nanoTime());
  }

  final Duration age() {
    return Duration.ofNanos(System.nanoTime() - takenNanos());
  }

  /** Of a request of one of the waiting applications. */
  final Prospect prospect(Shape ask) {
    return requireNonNull(prospects().get(ask));
  }

  final long waitingContainers(Predicate<Prospect> counted) {
    return waiting().stream()
        .flatMap(application -> application.asks().entrySet().stream())
        .filter(ask -> counted.test(prospect(requireNonNull(ask.getElement()))))
        .mapToLong(Multiset.Entry::getCount)
        .sum();
  }
}
