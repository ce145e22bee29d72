package io.yarngpu.web.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import com.google.common.collect.Streams;
import com.google.common.primitives.ImmutableIntArray;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** A container's hold on some of a node's cards, which only some viewers may see. */
@AutoValue
abstract class Holding {
  abstract String container();

  abstract String application();

  abstract String user();

  abstract String launch();

  /** Positions in the node's list of cards. Empty for a lease of named resources alone. */
  abstract ImmutableIntArray cards();

  /** Throws {@link IllegalArgumentException} if the lease names no application. */
  static Holding of(JsonNode lease, List<String> uuids) {
    return new AutoValue_Holding(
        lease.path("container").asText(),
        ApplicationId.fromString(lease.path("application").asText()).toString(),
        lease.path("user").asText(),
        lease.path("launch").asText(),
        ImmutableIntArray.copyOf(
            Streams.stream(lease.path("units"))
                .mapToInt(unit -> uuids.indexOf(unit.path("card").asText()))
                .filter(position -> position >= 0)
                .distinct()));
  }

  final Stream<String> words() {
    return Stream.of(user(), application(), container());
  }

  final boolean isFoundBy(Query query) {
    return words().anyMatch(query::findsIn);
  }
}
