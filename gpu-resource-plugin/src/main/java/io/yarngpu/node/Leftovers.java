package io.yarngpu.node;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.yarngpu.allocation.Books;
import io.yarngpu.allocation.Catalogue;
import io.yarngpu.allocation.HandOver;
import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Offer;
import io.yarngpu.allocation.Unit;
import io.yarngpu.discovery.GpuProcess;
import io.yarngpu.discovery.MigInstance;
import io.yarngpu.discovery.ProcessTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the processes that ended containers have left on their cards. */
final class Leftovers {
  private final ProcessTable processes;
  private final Predicate<String> isAlive;

  Leftovers(ProcessTable processes, Predicate<String> isAlive) {
    this.processes = processes;
    this.isAlive = isAlive;
  }

  /** What keeps the unit from its next holder, given the processes on its card. */
  Optional<String> obstacle(HandOver handOver, Collection<GpuProcess> onCard, Survey survey) {
    Lease lease = handOver.lease();
    Holder holder = lease.holder();
    String pids =
        pidsOn(handOver.unit(), onCard, survey)
            .filter(pid -> !lease.earlierPids().contains(pid))
            .filter(
                pid ->
                    processes.mayBelongTo(
                        pid, holder.container(), holder.localUser(), holder.launch().isDocker()))
            .map(String::valueOf)
            .collect(joining(", "));
    return pids.isEmpty()
        ? Optional.empty()
        : Optional.of(holder.container() + " has ended but left pid " + pids + " on it");
  }

  /**
   * Stand-in leases for ended containers that the books do not know to be on a card: they ended
   * before a restart, or their process opened the card after its hand-over.
   */
  List<Lease> unbooked(Catalogue catalogue, Books books, Survey survey) {
    Set<String> booked = new HashSet<>();
    books.leases().values().forEach(lease -> lease.units().forEach(unit -> booked.add(unit.id())));
    books.handOvers().forEach(handOver -> booked.add(handOver.unit().id()));
    List<Lease> found = new ArrayList<>();
    for (Offer offer : catalogue.offers().values()) {
      Unit unit = offer.unit();
      if (!unit.needsHandOver() || booked.contains(unit.id())) {
        continue;
      }
      Set<Integer> others = new HashSet<>();
      Set<String> ended = new TreeSet<>();
      pidsOn(
              unit,
              survey
                  .card(unit.card())
                  .map(health -> health.card().processes())
                  .orElse(ImmutableList.of()),
              survey)
          .forEach(
              pid -> {
                Optional<String> owner = processes.containerOf(pid).filter(isAlive.negate());
                if (owner.isPresent()) {
                  ended.add(owner.get());
                } else {
                  others.add(pid);
                }
              });
      for (String container : ended) {
        found.add(
            Lease.of(
                Holder.of(container, "", "", "", Holder.Launch.PLAIN),
                ImmutableList.of(unit),
                ImmutableSet.of(),
                others,
                Instant.now()));
      }
    }
    return found;
  }

  private static Stream<Integer> pidsOn(Unit unit, Collection<GpuProcess> onCard, Survey survey) {
    Optional<MigInstance> instance = survey.instance(unit);
    return onCard.stream()
        .filter(process -> instance.map(process::mayUse).orElse(true))
        .map(GpuProcess::pid)
        .distinct()
        .sorted();
  }
}
