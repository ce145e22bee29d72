package io.yarngpu.node;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import io.yarngpu.allocation.Unit;
import io.yarngpu.discovery.MigInstance;
import io.yarngpu.discovery.Topology;
import io.yarngpu.health.CardHealth;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.annotation.Nullable;

/** What the poller knew after one poll. */
@AutoValue
public abstract class Survey {
  static final Survey BEFORE_FIRST_POLL =
      new AutoValue_Survey(
          null,
          "nvidia-smi has not answered yet.",
          ImmutableList.of(),
          Topology.UNKNOWN,
          ImmutableList.of(),
          Instant.EPOCH,
          Duration.ZERO);

  @Nullable
  public abstract String driverVersion();

  /** Why the latest probe failed, or null if it did not. */
  @Nullable
  public abstract String driverProblem();

  /** Every card seen since the start, managed or not. */
  public abstract ImmutableList<CardHealth> cards();

  public abstract Topology topology();

  /** What else was wrong, in words for an operator. */
  public abstract ImmutableList<String> problems();

  /** When the driver last answered. */
  public abstract Instant answeredAt();

  /** How long the latest probe took. */
  public abstract Duration probeTime();

  public static Survey answered(
      @Nullable String driverVersion,
      List<CardHealth> cards,
      Topology topology,
      List<String> problems,
      Duration probeTime) {
    return new AutoValue_Survey(
        driverVersion,
        null,
        ImmutableList.copyOf(cards),
        topology,
        ImmutableList.copyOf(problems),
        Instant.now(),
        probeTime);
  }

  final Survey thenFailed(
      String why,
      ImmutableList<CardHealth> cards,
      ImmutableList<String> problems,
      Duration probeTime) {
    return new AutoValue_Survey(
        driverVersion(), why, cards, topology(), problems, answeredAt(), probeTime);
  }

  /** The time since the driver last answered, if it ever has. */
  public final Optional<Duration> answerAge() {
    return answeredAt().equals(Instant.EPOCH)
        ? Optional.empty()
        : Optional.of(Duration.between(answeredAt(), Instant.now()));
  }

  public final Optional<CardHealth> card(@Nullable String uuid) {
    return cards().stream().filter(health -> health.card().uuid().equals(uuid)).findFirst();
  }

  /** The instance behind a MIG unit, while it exists. */
  public final Optional<MigInstance> instance(Unit unit) {
    return card(unit.card())
        .flatMap(
            health ->
                health.card().instances().stream()
                    .filter(instance -> unit.id().equals(instance.uuid()))
                    .findFirst());
  }
}
