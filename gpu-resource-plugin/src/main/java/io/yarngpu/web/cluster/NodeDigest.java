package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.auto.value.AutoValue;
import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.yarngpu.web.Warning;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One NodeManager's reply, made ready once for any number of viewers. */
@AutoValue
abstract class NodeDigest {
  /** Stands for the reply of a node that has never given one. */
  static final NodeDigest EMPTY = digest(JsonNodeFactory.instance.objectNode());

  /** Every viewer may see the cards. */
  abstract String cardsJson();

  abstract int cards();

  abstract int free();

  abstract int held();

  abstract ImmutableList<ListedCard> sick();

  abstract ImmutableList<ListedCard> idle();

  /** A card that gives no reading counts as doing nothing. */
  abstract double meanUtilization();

  abstract ImmutableSet<String> models();

  /** The cards' UUIDs and models, a line each and in lower case, for a search. */
  abstract String cardWords();

  abstract ImmutableList<Tally> tallies();

  abstract ImmutableList<Holding> holdings();

  abstract ImmutableList<Warning> warnings();

  /** Why the driver would show no cards. */
  abstract String driverProblem();

  /** Throws {@link IllegalArgumentException} for a reply of another shape. */
  static NodeDigest of(JsonNode reply) {
    Preconditions.checkArgument(
        reply.path("cards").isArray() && reply.path("leases").isArray(),
        "its reply lists no cards and leases");
    return digest(reply);
  }

  private static NodeDigest digest(JsonNode reply) {
    List<JsonNode> cards = ImmutableList.copyOf(reply.path("cards"));
    List<String> uuids = texts(cards, "uuid");
    List<String> states = texts(cards, "state");
    ImmutableSet<String> models = ImmutableSet.copyOf(texts(cards, "model"));
    return new AutoValue_NodeDigest(
        JsonNodeFactory.instance.arrayNode().addAll(cards).toString(),
        cards.size(),
        Collections.frequency(states, "free"),
        Collections.frequency(states, "held"),
        flagged("sick", reply, uuids),
        flagged("idle", reply, uuids),
        cards.stream()
            .mapToDouble(card -> card.path("utilizationPercent").asDouble())
            .average()
            .orElse(0),
        models,
        String.join("\n", Iterables.concat(uuids, models)).toLowerCase(Locale.ROOT),
        Tally.sums(cards.stream().flatMap(NodeDigest::talliesOf)),
        Holding.on(position -> true, reply.path("leases"), uuids),
        Streams.stream(reply.path("warnings")).map(Warning::fromJson).collect(toImmutableList()),
        reply.path("driver").path("problem").asText("nvidia-smi lists no GPU."));
  }

  private static List<String> texts(List<JsonNode> cards, String field) {
    return cards.stream().map(card -> card.path(field).asText("")).collect(toImmutableList());
  }

  private static ImmutableList<ListedCard> flagged(
      String flag, JsonNode reply, List<String> uuids) {
    JsonNode cards = reply.path("cards");
    return IntStream.range(0, cards.size())
        .filter(position -> cards.get(position).path(flag).asBoolean())
        .mapToObj(
            position ->
                ListedCard.of(
                    cards.get(position),
                    Holding.on(at -> at == position, reply.path("leases"), uuids)))
        .collect(toImmutableList());
  }

  private static Stream<Tally> talliesOf(JsonNode card) {
    return Streams.stream(card.path("resources"))
        .map(
            count ->
                Tally.of(
                    card.path("model").asText(""),
                    count.path("resource").asText(),
                    count.path("free").asLong(),
                    count.path("held").asLong(),
                    count.path("outOfService").asLong()));
  }
}
