package io.yarngpu.web.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.yarngpu.web.Warning;
import io.yarngpu.web.Words;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ResourceInformation;

/** Writes a {@link FleetView} as fields of /gpus/api. docs/web.md describes them. */
final class FleetJson {
  private final JsonGenerator json;
  private final Sight sight;

  FleetJson(JsonGenerator json, Sight sight) {
    this.json = json;
    this.sight = sight;
  }

  void write(FleetView fleet, Roster roster) throws IOException {
    FleetView.Cut<NodeView> nodes = fleet.nodes();
    FleetView.Cut<CardRow> sick = fleet.sick();
    FleetView.Cut<CardRow> idle = fleet.idle();
    json.writeObjectField("summary", fleet.summary());
    json.writeObjectField(
        "matching",
        ImmutableMap.of("nodes", nodes.matching, "sick", sick.matching, "idle", idle.matching));
    writeObjects("models", fleet.models(), this::writeModel);
    writeObjects("nodes", nodes.first, this::writeNode);
    writeObjects("sick", sick.first, this::writeCard);
    writeObjects("idle", idle.first, this::writeCard);
    json.writeArrayFieldStart("waiting");
    for (WaitingApplication application : fleet.waiting()) {
      for (Shape ask : application.asks().elementSet()) {
        json.writeStartObject();
        writeWaiting(application, ask, roster.prospect(ask));
        json.writeEndObject();
      }
    }
    json.writeEndArray();
    json.writeObjectField("withoutGpus", fleet.withoutGpus());
  }

  private interface Fields<T> {
    void write(T item) throws IOException;
  }

  private <T> void writeObjects(String name, Iterable<T> items, Fields<T> fields)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (T item : items) {
      json.writeStartObject();
      fields.write(item);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  private void writeModel(Tally tally) throws IOException {
    json.writeStringField("model", Strings.emptyToNull(tally.model()));
    json.writeStringField("resource", tally.resource());
    json.writeNumberField("free", tally.free());
    json.writeNumberField("held", tally.held());
    json.writeNumberField("outOfService", tally.outOfService());
    json.writeNumberField("unknown", tally.unknown());
  }

  private void writeNode(NodeView view) throws IOException {
    ClusterNode node = view.node();
    Contact contact = view.contact();
    json.writeStringField("id", node.id());
    json.writeStringField("web", node.web());
    json.writeStringField("state", node.state().name());
    json.writeBooleanField("stale", view.stale());
    json.writeObjectField("ageSeconds", contact.hasReport() ? contact.age().getSeconds() : null);
    json.writeNumberField("counted", node.devices());
    json.writeObjectField("warnings", Lists.transform(view.warnings(), Warning::toJson));
    json.writeFieldName("cards");
    json.writeRawValue(view.digest().cardsJson());
    writeLeases(view.digest().holdings());
  }

  private void writeCard(CardRow row) throws IOException {
    json.writeStringField("node", row.node().node().id());
    json.writeStringField("web", row.node().node().web());
    json.writeBooleanField("stale", row.node().stale());
    json.writeFieldName("card");
    json.writeRawValue(row.card().json());
    writeLeases(row.card().holdings());
  }

  private void writeLeases(List<Holding> holdings) throws IOException {
    json.writeArrayFieldStart("leases");
    for (Holding holding : holdings) {
      if (sight.sees(holding)) {
        json.writeRawValue(holding.json());
      }
    }
    json.writeEndArray();
  }

  /** Everyone sees that something waits; who waits is for those whom the ACLs allow. */
  private void writeWaiting(WaitingApplication application, Shape ask, Prospect prospect)
      throws IOException {
    boolean shown = sight.sees(application);
    json.writeStringField("application", shown ? application.id().toString() : null);
    json.writeStringField("name", shown ? application.name() : null);
    json.writeStringField("user", shown ? application.user() : null);
    json.writeStringField("queue", shown ? application.queue() : null);
    json.writeNumberField("containers", application.asks().count(ask));
    json.writeObjectFieldStart("each");
    for (ResourceInformation amount : ask.amounts().getResources()) {
      if (amount.getValue() > 0) {
        json.writeNumberField(amount.getName(), amount.getValue());
      }
    }
    json.writeEndObject();
    json.writeStringField("fit", Words.of(prospect.fit()));
    json.writeStringField("why", prospect.why());
  }
}
