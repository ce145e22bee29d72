package io.yarngpu.web;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;

/** Something about a node that needs an operator, worded once for both pages and the terminal. */
@AutoValue
public abstract class Warning {
  /** Whether GPU work fails or is exposed now, and not merely at risk. */
  abstract boolean severe();

  /** A few words, for a badge. */
  public abstract String title();

  public abstract String detail();

  public static Warning severe(String title, String detail) {
    return new AutoValue_Warning(true, title, detail);
  }

  public static Warning mild(String title, String detail) {
    return new AutoValue_Warning(false, title, detail);
  }

  public static Warning fromJson(JsonNode json) {
    return new AutoValue_Warning(
        json.path("severe").asBoolean(), json.path("title").asText(), json.path("detail").asText());
  }

  public final ObjectNode toJson() {
    return JsonNodeFactory.instance
        .objectNode()
        .put("severe", severe())
        .put("title", title())
        .put("detail", detail());
  }
}
