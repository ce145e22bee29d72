package io.yarngpu.metrics;

import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Ledger;
import io.yarngpu.allocation.Standing;
import io.yarngpu.discovery.Card;
import io.yarngpu.discovery.Readings;
import io.yarngpu.health.CardHealth;
import io.yarngpu.node.Survey;
import io.yarngpu.usage.CardStatus;
import io.yarngpu.usage.NodeWatch;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import javax.annotation.Nullable;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.MetricsSystem;

/** A node's metrics2 sources: one for the node and one for each card, so each has its JMX bean. */
public final class GpuMetrics implements AutoCloseable {
  private static final String NODE = "YarnGpuNode";
  private static final String CARD = "YarnGpuCard";
  private static final String HOLDER = "YarnGpuHolder";

  private final MetricsSystem system;
  private final NodeWatch watch;
  private final boolean showUsers;
  private final Set<String> registered = new HashSet<>();

  /**
   * Creates the sources, unregistered.
   *
   * @param showUsers false where the NodeManager's own REST API hides who runs a container
   */
  public GpuMetrics(MetricsSystem system, NodeWatch watch, boolean showUsers) {
    this.system = system;
    this.watch = watch;
    this.showUsers = showUsers;
  }

  /** Registers what is not yet. It takes the metrics system's lock, so the poller must not call. */
  public synchronized void register() {
    register(NODE, (collector, all) -> writeNode(collector));
    for (CardHealth health : watch.node().survey().cards()) {
      String uuid = health.card().uuid();
      register(
          CARD + "_" + uuid,
          (collector, all) ->
              watch.node().survey().card(uuid).ifPresent(latest -> writeCard(collector, latest)));
    }
  }

  private void register(String name, MetricsSource source) {
    if (registered.add(name)) {
      system.register(name, "GPUs under YARN", source);
    }
  }

  @Override
  public synchronized void close() {
    registered.forEach(system::unregisterSource);
    registered.clear();
  }

  private void writeNode(MetricsCollector collector) {
    Survey survey = watch.node().survey();
    Ledger ledger = watch.node().ledger();
    new Records(collector, NODE)
        .counter(Metric.GRANTS, ledger.grants())
        .counter(Metric.WAITS, ledger.waits())
        .counter(Metric.REFUSALS, watch.refusals())
        .gauge(Metric.PROBE_SECONDS, seconds(survey.probeTime()))
        .gauge(Metric.PROBE_AGE_SECONDS, survey.answerAge().map(GpuMetrics::seconds).orElse(null))
        .flag(Metric.DRIVER_UP, survey.driverProblem() == null)
        .gauge(Metric.CARDS, survey.cards().size())
        .flag(Metric.FENCE_ENFORCED, watch.fence().fence().kind().isEnforced())
        .gauge(Metric.PRIVILEGED_CONTAINERS, watch.privilegedContainers())
        .flag(Metric.TOTALS_IN_SYNC, !watch.totalsProblem().isPresent())
        .gauge(Metric.DOCTOR_FAILURES, watch.doctorFailures());
  }

  private void writeCard(MetricsCollector collector, CardHealth health) {
    CardStatus status = CardStatus.of(health, watch.node().ledger().books(), watch.history());
    Readings readings = status.card().readings();
    // The readings of a card with several holders are not any one's.
    Optional<Holder> sole =
        status.leases().size() == 1
            ? Optional.of(status.leases().get(0).holder())
            : Optional.empty();
    tagged(collector, CARD, status.card(), sole)
        .flag(Metric.HEALTHY, status.health().fault() == null)
        .flag(Metric.DRAINED, status.health().drainReason() != null)
        .gauge(Metric.UNITS_FREE, status.count(Standing.State.FREE))
        .gauge(Metric.UNITS_HELD, status.count(Standing.State.HELD))
        .gauge(Metric.UNITS_IN_HAND_OVER, status.count(Standing.State.HAND_OVER))
        .gauge(Metric.UNITS_OUT_OF_SERVICE, status.count(Standing.State.OUT_OF_SERVICE))
        .gauge(Metric.IDLE_SECONDS, status.idleFor().getSeconds())
        .gauge(Metric.UTILIZATION_PERCENT, readings.utilizationPercent())
        .gauge(Metric.MEMORY_USED_BYTES, bytes(readings.usedMemoryMiB()))
        .gauge(Metric.MEMORY_TOTAL_BYTES, bytes(readings.memoryMiB()))
        .gauge(Metric.TEMPERATURE_CELSIUS, readings.temperatureCelsius())
        .gauge(Metric.SLOWDOWN_CELSIUS, readings.slowdownCelsius())
        .gauge(Metric.POWER_WATTS, readings.powerWatts())
        .gauge(Metric.POWER_LIMIT_WATTS, readings.powerLimitWatts());
    for (Lease lease : status.leases()) {
      tagged(collector, HOLDER, status.card(), Optional.of(lease.holder()))
          .gauge(
              Metric.UNITS_HELD,
              lease.units().stream()
                  .filter(unit -> status.card().uuid().equals(unit.card()))
                  .count());
    }
  }

  private Records tagged(
      MetricsCollector collector, String record, Card card, Optional<Holder> holder) {
    return new Records(collector, record)
        .tag("Uuid", card.uuid())
        .tag("Index", String.valueOf(card.index()))
        .tag("Model", card.model())
        .tag("Container", holder.map(Holder::container).orElse(null))
        .tag("Application", holder.map(Holder::application).orElse(null))
        .tag("User", holder.filter(any -> showUsers).map(Holder::user).orElse(null));
  }

  private static double seconds(Duration duration) {
    return duration.toMillis() / 1000.0;
  }

  @Nullable
  private static Long bytes(@Nullable Long mebibytes) {
    return mebibytes == null ? null : mebibytes << 20;
  }
}
