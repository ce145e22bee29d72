package io.yarngpu.web.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.yarngpu.allocation.Standing;
import io.yarngpu.allocation.Unit;
import io.yarngpu.discovery.Card;
import io.yarngpu.discovery.MigInstance;
import io.yarngpu.discovery.Readings;
import io.yarngpu.node.Survey;
import io.yarngpu.usage.CardStatus;
import io.yarngpu.usage.History;
import io.yarngpu.usage.Sample;
import io.yarngpu.web.Words;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes cards for the NodeManager's /gpus/api. */
final class CardJson {
  private final Survey survey;
  private final History history;
  private final Duration idleAfter;
  private final UnaryOperator<String> wording;

  /**
   * Creates a writer for one request.
   *
   * @param wording makes a reason fit for the viewer
   */
  CardJson(Survey survey, History history, Duration idleAfter, UnaryOperator<String> wording) {
    this.survey = survey;
    this.history = history;
    this.idleAfter = idleAfter;
    this.wording = wording;
  }

  /** What the cluster's page needs. */
  ObjectNode brief(CardStatus status) {
    Card card = status.card();
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("index", card.index())
            .put("uuid", card.uuid())
            .put("model", card.model())
            .put("state", Words.of(status.state()))
            .put("sick", status.sick())
            .put("reason", status.reason().map(wording).orElse(null))
            .put("idle", status.idleFor().compareTo(idleAfter) >= 0)
            .put("idleSeconds", status.idleFor().getSeconds())
            .put("utilizationPercent", card.readings().utilizationPercent())
            .put("usedMemoryMiB", card.readings().usedMemoryMiB())
            .put("memoryMiB", card.readings().memoryMiB());
    json.set("resources", counts(status.units()));
    return json;
  }

  ObjectNode full(CardStatus status) {
    Card card = status.card();
    Readings readings = card.readings();
    ObjectNode json =
        brief(status)
            .put("minor", card.minor())
            .put("busId", card.busId())
            .put("fault", status.health().fault())
            .put("drained", status.health().drainReason())
            .put("temperatureCelsius", readings.temperatureCelsius())
            .put("slowdownCelsius", readings.slowdownCelsius())
            .put("powerWatts", readings.powerWatts())
            .put("powerLimitWatts", readings.powerLimitWatts());
    ArrayNode units = json.putArray("units");
    for (Standing standing : status.units()) {
      Unit unit = standing.offer().unit();
      Optional<MigInstance> instance = survey.instance(unit);
      units
          .addObject()
          .put("id", unit.id())
          .put("kind", Words.of(unit.kind()))
          .put("resource", unit.resource())
          .put("profile", instance.map(MigInstance::profile).orElse(null))
          .put("state", Words.of(standing.state()))
          .put("reason", Optional.ofNullable(standing.reason()).map(wording).orElse(null));
    }
    ObjectNode series = json.putObject("history");
    ArrayNode times = series.putArray("at");
    ArrayNode utilization = series.putArray("utilizationPercent");
    ArrayNode memory = series.putArray("usedMemoryMiB");
    for (Sample sample : history.of(card.uuid())) {
      times.add(sample.at().toEpochMilli());
      utilization.add(sample.utilizationPercent());
      memory.add(sample.usedMemoryMiB());
    }
    return json;
  }

  /** Units by resource type. One in hand-over counts as held, since it cannot be granted yet. */
  static ArrayNode counts(Iterable<Standing> units) {
    Map<String, Multiset<Standing.State>> states = new LinkedHashMap<>();
    for (Standing unit : units) {
      states
          .computeIfAbsent(unit.offer().unit().resource(), resource -> HashMultiset.create())
          .add(unit.state());
    }
    ArrayNode json = JsonNodeFactory.instance.arrayNode();
    states.forEach(
        (resource, count) ->
            json.addObject()
                .put("resource", resource)
                .put("free", count.count(Standing.State.FREE))
                .put(
                    "held",
                    count.count(Standing.State.HELD) + count.count(Standing.State.HAND_OVER))
                .put("outOfService", count.count(Standing.State.OUT_OF_SERVICE)));
    return json;
  }
}
