package io.yarngpu.usage;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import io.yarngpu.allocation.Books;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Standing;
import io.yarngpu.discovery.Card;
import io.yarngpu.health.CardHealth;
import java.time.Duration;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** One card's health, units and holders at one moment, as pages and metrics tell them. */
@AutoValue
public abstract class CardStatus {
  /** A card that is divided counts as held while any part of it is. */
  public enum State {
    HELD,
    FREE,
    HAND_OVER,
    OUT_OF_SERVICE,
    /** YARN does not manage it, or has no resource type for it. */
    NOT_OFFERED
  }

  public abstract CardHealth health();

  public abstract ImmutableList<Standing> units();

  public abstract ImmutableList<Lease> leases();

  /** For how long it has been held and doing nothing. */
  public abstract Duration idleFor();

  public static CardStatus of(CardHealth health, Books books, History history) {
    String uuid = health.card().uuid();
    ImmutableList<Lease> leases = books.leasesByCard().get(uuid).asList();
    return new AutoValue_CardStatus(
        health,
        books.standingsByCard().get(uuid),
        leases,
        leases.stream()
            .map(Lease::grantedAt)
            .min(Comparator.naturalOrder())
            .map(granted -> history.quietFor(uuid, granted))
            .orElse(Duration.ZERO));
  }

  public final Card card() {
    return health().card();
  }

  public final State state() {
    if (!leases().isEmpty()) {
      return State.HELD;
    } else if (count(Standing.State.FREE) > 0) {
      return State.FREE;
    } else if (count(Standing.State.HAND_OVER) > 0) {
      return State.HAND_OVER;
    }
    return units().isEmpty() ? State.NOT_OFFERED : State.OUT_OF_SERVICE;
  }

  public final long count(Standing.State state) {
    return units().stream().filter(unit -> unit.state() == state).count();
  }

  /** Whether it, or a part of it, would not be granted even if it were free. */
  public final boolean sick() {
    return health().outOfService() != null || count(Standing.State.OUT_OF_SERVICE) > 0;
  }

  /** Why it is sick or in hand-over. */
  public final Optional<String> reason() {
    return Stream.concat(Stream.of(health().outOfService()), units().stream().map(Standing::reason))
        .filter(Objects::nonNull)
        .findFirst();
  }
}
