package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** One application's leases on a node or a card, which only some viewers may see. */
@AutoValue
abstract class Holding {
  private static final ImmutableList<String> NAMES =
      ImmutableList.of("container", "application", "user");

  abstract String application();

  abstract String user();

  /** The leases, as the elements of a JSON array. */
  abstract String json();

  /** The names in them, a line each and in lower case, for a search. */
  abstract String words();

  /**
   * The holdings on the cards at some positions of a node's list. Throws {@link
   * IllegalArgumentException} for a lease that names no application.
   */
  static ImmutableList<Holding> on(IntPredicate positions, JsonNode leases, List<String> uuids) {
    ListMultimap<String, JsonNode> byApplication = LinkedListMultimap.create();
    for (JsonNode lease : leases) {
      int[] cards =
          Streams.stream(lease.path("units"))
              .mapToInt(unit -> uuids.indexOf(unit.path("card").asText()))
              .filter(position -> position >= 0)
              .distinct()
              .toArray();
      if (Arrays.stream(cards).anyMatch(positions)) {
        ObjectNode shown = JsonNodeFactory.instance.objectNode();
        NAMES.forEach(field -> shown.put(field, lease.path(field).asText()));
        shown.put("launch", lease.path("launch").asText());
        Arrays.stream(cards).forEach(shown.putArray("cards")::add);
        byApplication.put(lease.path("application").asText(), shown);
      }
    }
    return Multimaps.asMap(byApplication).values().stream()
        .map(Holding::of)
        .collect(toImmutableList());
  }

  private static Holding of(List<JsonNode> leases) {
    return new AutoValue_Holding(
        ApplicationId.fromString(leases.get(0).path("application").asText()).toString(),
        leases.get(0).path("user").asText(),
        Joiner.on(',').join(leases),
        leases.stream()
            .flatMap(lease -> NAMES.stream().map(field -> lease.path(field).asText()))
            .distinct()
            .collect(joining("\n"))
            .toLowerCase(Locale.ROOT));
  }

  final boolean isFoundBy(Query query) {
    return words().contains(query.find());
  }
}
