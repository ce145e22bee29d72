package io.yarngpu.web.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;

/** A card that is sick or idle, and so has a row in a table. */
@AutoValue
abstract class ListedCard {

  abstract int index();

  abstract String uuid();

  /** Empty where it is not known, as is the reason where there is none. */
  abstract String model();

  abstract String reason();

  abstract long idleSeconds();

  /** Below 0 where it is not known. */
  abstract long usedMemoryMiB();

  /** All that the node said of it. */
  abstract String json();

  abstract ImmutableList<Holding> holdings();

  static ListedCard of(JsonNode card, ImmutableList<Holding> holdings) {
    return new AutoValue_ListedCard(
        card.path("index").asInt(),
        card.path("uuid").asText(),
        card.path("model").asText(""),
        card.path("reason").asText(""),
        card.path("idleSeconds").asLong(),
        card.path("usedMemoryMiB").asLong(-1),
        card.toString(),
        holdings);
  }
}
