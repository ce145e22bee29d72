package io.yarngpu.allocation;

import static java.util.Objects.requireNonNull;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Ints;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.annotation.Nullable;

/** The ledger at one moment. Immutable, so readers need no lock. */
@AutoValue
public abstract class Books {
  public abstract Catalogue catalogue();

  /** By container id. */
  public abstract ImmutableMap<String, Lease> leases();

  public abstract ImmutableList<HandOver> handOvers();

  /**
   * Containers whose cards, granted by Hadoop's plugin, have no known UUID yet, with their number
   * of cards.
   */
  public abstract ImmutableMap<String, Integer> unmatched();

  static Books of(
      Catalogue catalogue,
      Map<String, Lease> leases,
      List<HandOver> handOvers,
      Map<String, Integer> unmatched) {
    return new AutoValue_Books(
        catalogue,
        ImmutableMap.copyOf(leases),
        ImmutableList.copyOf(handOvers),
        ImmutableMap.copyOf(unmatched));
  }

  /** Every offered unit, in the catalogue's order. */
  @Memoized
  public ImmutableList<Standing> standings() {
    Map<String, Lease> holders = new HashMap<>();
    Map<String, HandOver> leaving = new HashMap<>();
    SetMultimap<String, Unit.Kind> cardUses = HashMultimap.create();
    for (Lease lease : leases().values()) {
      for (Unit unit : lease.units()) {
        holders.put(unit.id(), lease);
        if (unit.card() != null) {
          cardUses.put(unit.card(), unit.kind());
        }
      }
    }
    for (HandOver handOver : handOvers()) {
      leaving.put(handOver.unit().id(), handOver);
      cardUses.put(handOver.unit().card(), handOver.unit().kind());
    }
    ImmutableList.Builder<Standing> standings = ImmutableList.builder();
    for (Offer offer : catalogue().offers().values()) {
      Unit unit = offer.unit();
      Lease lease = holders.get(unit.id());
      standings.add(
          lease == null
              ? unheld(offer, leaving.get(unit.id()), cardUses)
              : Standing.of(offer, Standing.State.HELD, null, lease));
    }
    return standings.build();
  }

  private Standing unheld(
      Offer offer, @Nullable HandOver handOver, SetMultimap<String, Unit.Kind> cardUses) {
    Unit unit = offer.unit();
    String reason = offer.outOfService();
    if (reason == null && unit.card() != null) {
      if (!unmatched().isEmpty()) {
        reason =
            "Hadoop's plugin granted "
                + String.join(", ", unmatched().keySet())
                + " a card that nvidia-smi has not shown yet";
      } else if (cardUses.get(unit.card()).size()
          > (cardUses.containsEntry(unit.card(), unit.kind()) ? 1 : 0)) {
        // Sharing or MIG was switched while the card was held.
        reason = "its card is still in use as it was divided before";
      }
    }
    if (reason != null) {
      return Standing.of(offer, Standing.State.OUT_OF_SERVICE, reason, null);
    }
    if (handOver == null) {
      return Standing.of(offer, Standing.State.FREE, null, null);
    }
    String obstacle = handOver.obstacle();
    return Standing.of(
        offer,
        handOver.overdue() ? Standing.State.OUT_OF_SERVICE : Standing.State.HAND_OVER,
        obstacle == null ? "waiting to be seen empty" : "held back: " + obstacle,
        null);
  }

  /**
   * What the ResourceManager should count for each resource type: all that is held, and all else in
   * service.
   */
  @Memoized
  public ImmutableMap<String, Long> totals() {
    Multiset<String> totals = HashMultiset.create();
    for (Lease lease : leases().values()) {
      lease
          .demand()
          .counts()
          .forEach((resource, count) -> totals.add(resource, Ints.saturatedCast(count)));
    }
    unmatched().values().forEach(count -> totals.add(ResourceNames.GPU, count));
    Set<String> modelsOfEveryCard = null;
    for (Standing standing : standings()) {
      Offer offer = standing.offer();
      if (standing.state() == Standing.State.FREE || standing.state() == Standing.State.HAND_OVER) {
        totals.add(offer.unit().resource());
        totals.addAll(offer.models());
      }
      if (offer.unit().resource().equals(ResourceNames.GPU)) {
        modelsOfEveryCard =
            modelsOfEveryCard == null ? new HashSet<>(offer.models()) : modelsOfEveryCard;
        modelsOfEveryCard.retainAll(offer.models());
      }
    }
    if (modelsOfEveryCard != null) {
      // Here yarn.io/gpu alone prevents a wrong card, so starts and finishes need change nothing.
      modelsOfEveryCard.forEach(model -> totals.setCount(model, totals.count(ResourceNames.GPU)));
    }
    return Maps.toMap(catalogue().resources(), resource -> (long) totals.count(resource));
  }

  /** By the card's UUID. Named units are left out. */
  @Memoized
  public ImmutableListMultimap<String, Standing> standingsByCard() {
    return Multimaps.index(
        Iterables.filter(standings(), standing -> standing.offer().unit().card() != null),
        standing -> requireNonNull(standing.offer().unit().card()));
  }

  /** By the card's UUID, whether or not that card is still offered. */
  @Memoized
  public ImmutableSetMultimap<String, Lease> leasesByCard() {
    ImmutableSetMultimap.Builder<String, Lease> byCard = ImmutableSetMultimap.builder();
    for (Lease lease : leases().values()) {
      lease.gpuUnits().forEach(unit -> byCard.put(requireNonNull(unit.card()), lease));
    }
    return byCard.build();
  }

  /** How messages name a unit, also one that is no longer offered. */
  public final String label(Unit unit) {
    Offer offer = catalogue().offers().get(unit.id());
    return offer == null ? unit.name() : offer.label();
  }
}
