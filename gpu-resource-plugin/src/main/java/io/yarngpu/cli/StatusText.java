package io.yarngpu.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import io.yarngpu.web.Words;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Function;

/** The ResourceManager's /gpus/api as tables for a terminal. */
final class StatusText {
  private static final String LEGEND =
      "# held   z held and idle   . free   ~ in hand-over   X sick or drained   - not offered";

  private final JsonNode cluster;
  private final PrintWriter out;

  StatusText(JsonNode cluster, PrintWriter out) {
    this.cluster = cluster;
    this.out = out;
  }

  void print() {
    if (cluster.path("stale").asBoolean()) {
      out.println("STALE: the scheduler has not been read for a while.\n");
    }
    if (cluster.path("models").isEmpty()) {
      out.println("No node offers a GPU.\n");
    } else if (cluster.path("nodes").isEmpty()) {
      out.println("No node matches.\n");
    }
    section("Totals", models());
    section("Nodes (" + LEGEND + ")", nodes());
    section("Warnings", warnings());
    section("Waiting for GPUs", waiting());
    section("Sick and drained cards", cards("sick", "REASON", card -> text(card, "reason")));
    section(
        "Held but idle",
        cards("idle", "IDLE FOR", card -> Words.span(card.path("idleSeconds").asLong())));
    section("Nodes that show no GPU", withoutGpus());
  }

  private void section(String title, Table table) {
    if (!table.isEmpty()) {
      out.println(title);
      table.print(out);
      out.println();
    }
  }

  private Table models() {
    Table table = new Table("MODEL", "RESOURCE", "FREE", "HELD", "OUT OF SERVICE", "UNKNOWN");
    for (JsonNode model : cluster.path("models")) {
      table.add(
          model.path("model").asText("unknown"),
          text(model, "resource"),
          text(model, "free"),
          text(model, "held"),
          text(model, "outOfService"),
          text(model, "unknown"));
    }
    return table;
  }

  private Table nodes() {
    Table table = new Table("NODE", "CARDS", "MODEL", "USERS", "WARNINGS");
    for (JsonNode node : cluster.path("nodes")) {
      JsonNode cards = node.path("cards");
      table.add(
          text(node, "id"),
          cards.isEmpty()
              ? text(node, "counted") + " counted"
              : Streams.stream(cards).map(StatusText::symbol).collect(joining()),
          distinct(cards, "model"),
          distinct(node.path("leases"), "user"),
          distinct(node.path("warnings"), "title"));
    }
    return table;
  }

  /** Each text once, since a whole fleet often shares one mistake. */
  private Table warnings() {
    ListMultimap<String, String> nodes = LinkedListMultimap.create();
    for (JsonNode node : cluster.path("nodes")) {
      node.path("warnings").forEach(each -> nodes.put(text(each, "detail"), text(node, "id")));
    }
    Table table = new Table("NODES", "FIRST", "WARNING");
    Multimaps.asMap(nodes).forEach((detail, ids) -> table.add(ids.size(), ids.get(0), detail));
    return table;
  }

  private Table waiting() {
    Table table = new Table("APPLICATION", "USER", "QUEUE", "CONTAINERS", "EACH", "OUTLOOK");
    for (JsonNode ask : cluster.path("waiting")) {
      table.add(
          ask.path("application").asText("(hidden)"),
          text(ask, "user"),
          text(ask, "queue"),
          text(ask, "containers"),
          Joiner.on(' ').withKeyValueSeparator('=').join(ask.path("each").properties()),
          (text(ask, "fit").equals("never") ? "NO NODE FITS. " : "") + text(ask, "why"));
    }
    return table;
  }

  private Table cards(String list, String lastHeading, Function<JsonNode, String> lastCell) {
    Table table = new Table("NODE", "GPU", "UUID", "HOLDER", lastHeading);
    for (JsonNode row : cluster.path(list)) {
      JsonNode card = row.path("card");
      table.add(
          text(row, "node"),
          text(card, "index"),
          text(card, "uuid"),
          holders(row),
          lastCell.apply(card));
    }
    return table;
  }

  private Table withoutGpus() {
    Table table = new Table("NODES", "FIRST", "REASON");
    for (Map.Entry<String, JsonNode> group : cluster.path("withoutGpus").properties()) {
      table.add(group.getValue().size(), group.getValue().path(0).asText(), group.getKey());
    }
    return table;
  }

  private static String symbol(JsonNode card) {
    if (card.path("sick").asBoolean()) {
      return "X";
    }
    switch (text(card, "state")) {
      case "held":
        return card.path("idle").asBoolean() ? "z" : "#";
      case "free":
        return ".";
      case "hand-over":
        return "~";
      default:
        return "-";
    }
  }

  private static String holders(JsonNode row) {
    if (row.path("leases").isEmpty()) {
      return text(row.path("card"), "state").equals("held") ? "(hidden)" : "-";
    }
    return Streams.stream(row.path("leases"))
        .map(lease -> text(lease, "user") + " " + text(lease, "container"))
        .collect(joining(", "));
  }

  private static String distinct(JsonNode items, String field) {
    return Streams.stream(items).map(item -> text(item, field)).distinct().collect(joining(", "));
  }

  private static String text(JsonNode item, String field) {
    return item.path(field).asText("-");
  }
}
