package io.yarngpu.allocation;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparingInt;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.primitives.Ints;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Chooses the units for one demand from one state of the books. */
final class Picker {
  private static final int UNITS_EXPLAINED = 16;

  private final Books books;
  private final Demand demand;

  Picker(Books books, Demand demand) {
    this.books = books;
    this.demand = demand;
  }

  /** Whether the demand could be met from the units that pass the test. */
  boolean couldMeet(Predicate<Standing> usable) {
    return demand.unitCounts().entrySet().stream()
        .allMatch(ask -> distinct(candidates(ask.getKey(), usable)) >= ask.getValue());
  }

  /** All of the demand from free units, or nothing. */
  Optional<List<Offer>> pick() throws Refusal {
    List<Offer> picked = new ArrayList<>();
    for (Map.Entry<String, Long> ask : demand.unitCounts().entrySet()) {
      int count = Ints.saturatedCast(ask.getValue());
      if (count > 1 && !candidates(ask.getKey(), Picker::isInstance).isEmpty()) {
        throw demand.refusal(
            "here these are MIG instances, and a CUDA process can rely on only one. Ask for 1 in"
                + " each of several containers, or for a larger profile.");
      }
      List<Offer> free = candidates(ask.getKey(), Picker::isFree);
      if (distinct(free) < count) {
        return Optional.empty();
      }
      Unit.Kind kind = free.get(0).unit().kind();
      picked.addAll(
          kind == Unit.Kind.CARD
              ? cards(free, count)
              : kind == Unit.Kind.SHARE ? shares(free, count) : free.subList(0, count));
    }
    return Optional.of(picked);
  }

  private List<Offer> cards(List<Offer> free, int count) {
    Map<Long, Map<String, Offer>> tiers = new TreeMap<>();
    free.forEach(
        offer ->
            tiers
                .computeIfAbsent(offer.scarcity(), tier -> new LinkedHashMap<>())
                .put(offer.unit().id(), offer));
    List<Offer> picked = new ArrayList<>();
    for (Map<String, Offer> tier : tiers.values()) {
      int wanted = Math.min(tier.size(), count - picked.size());
      if (wanted > 0) {
        books
            .catalogue()
            .placement()
            .choose(new ArrayList<>(tier.keySet()), wanted)
            .forEach(uuid -> picked.add(tier.get(uuid)));
      }
    }
    return picked;
  }

  /** One share from each of the least loaded cards: two shares of one card would be one device. */
  private List<Offer> shares(List<Offer> free, int count) {
    Multiset<String> load = HashMultiset.create();
    books.leases().values().forEach(lease -> load.addAll(lease.uuids()));
    Map<String, Offer> firstOfCard = new LinkedHashMap<>();
    free.forEach(offer -> firstOfCard.putIfAbsent(offer.unit().name(), offer));
    return firstOfCard.values().stream()
        .sorted(comparingInt(offer -> load.count(offer.unit().name())))
        .limit(count)
        .collect(toImmutableList());
  }

  /** Says, for each resource type that falls short, where its units are. */
  Refusal explainShortage(Duration waited) {
    StringBuilder text = new StringBuilder();
    demand
        .unitCounts()
        .forEach(
            (resource, count) -> {
              int free = distinct(candidates(resource, Picker::isFree));
              if (free < count) {
                List<Standing> units =
                    books.standings().stream()
                        .filter(standing -> standing.offer().unit().resource().equals(resource))
                        .collect(toImmutableList());
                text.append(count)
                    .append(" requested and ")
                    .append(free)
                    .append(
                        resource.equals(ResourceNames.SHARE)
                            ? " cards with a free share (each share must be on a different card)"
                            : " free")
                    .append(" of this node's ")
                    .append(units.size())
                    .append(' ')
                    .append(resource)
                    .append(". ");
                units.stream()
                    .limit(UNITS_EXPLAINED)
                    .forEach(standing -> text.append(describe(resource, standing)).append(". "));
                if (units.isEmpty() && books.catalogue().driverProblem() != null) {
                  text.append(books.catalogue().driverProblem()).append(' ');
                }
              }
            });
    return demand.refusal(
        text
            + "Waited "
            + waited.getSeconds()
            + " s. Ask for a new container; if this repeats, run `yarn gpu doctor` on the node.");
  }

  private String describe(String resource, Standing standing) {
    String label = standing.offer().label();
    Lease lease = standing.lease();
    if (!demand.accepts(resource, standing.offer())) {
      return label + " is another model";
    }
    if (lease != null) {
      return label + " is held by " + lease.holder().container();
    }
    return label + (isFree(standing) ? " is free" : " is not available: " + standing.reason());
  }

  private List<Offer> candidates(String resource, Predicate<Standing> usable) {
    List<Offer> offers = new ArrayList<>();
    for (Standing standing : books.standings()) {
      if (usable.test(standing) && demand.accepts(resource, standing.offer())) {
        offers.add(standing.offer());
      }
    }
    return offers;
  }

  private static int distinct(List<Offer> offers) {
    return new HashSet<>(Lists.transform(offers, offer -> offer.unit().name())).size();
  }

  private static boolean isInstance(Standing standing) {
    return standing.offer().unit().kind() == Unit.Kind.MIG;
  }

  private static boolean isFree(Standing standing) {
    return standing.state() == Standing.State.FREE;
  }
}
