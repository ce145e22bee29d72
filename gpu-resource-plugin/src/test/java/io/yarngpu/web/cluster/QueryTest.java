package io.yarngpu.web.cluster;

import static io.yarngpu.testing.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** Filters, orders and limits of the cluster's reply. */
public class QueryTest {
  @Rule public final FakeFleet fleet = new FakeFleet();

  @Before
  public void describeAFleet() throws Exception {
    JsonNode empty = FakeFleet.report();
    ((ArrayNode) empty.get("warnings")).removeAll();
    JsonNode half = FakeFleet.report("grace");
    card(half, 0).put("idle", true).put("idleSeconds", 900).put("utilizationPercent", 0);
    card(half, 1).put("sick", true).put("state", "out-of-service").put("reason", "ECC");
    JsonNode full = FakeFleet.report("ada", "Émile-x");
    card(full, 0).put("idle", true).put("idleSeconds", 7000).put("model", "NVIDIA A10");
    card(full, 1).put("utilizationPercent", 90);
    card(empty, 1).put("uuid", "GPU-Unique");
    fleet.add("gpu10", NodeState.RUNNING, 2, web -> full);
    fleet.add("gpu9", NodeState.RUNNING, 2, web -> half);
    fleet.add("gpu100", NodeState.RUNNING, 2, web -> empty);
    fleet.waiting.add(
        WaitingApplication.of(
            ApplicationId.newInstance(1, 77),
            "secret",
            "grace",
            "default",
            ImmutableMultiset.of(
                Shape.of(FakeFleet.gpus(1), ""), Shape.of(FakeFleet.gpus(3), ""))));
    fleet.start(Duration.ofHours(1));
    eventually(() -> assertThat(fleet.view("eve", "").at("/summary/cards").asInt()).isEqualTo(6));
  }

  private static ObjectNode card(JsonNode report, int position) {
    return (ObjectNode) report.get("cards").get(position);
  }

  private List<String> nodes(String user, String query) {
    return fleet.view(user, query).get("nodes").findValuesAsText("id");
  }

  private List<String> idle(String user, String query) {
    return fleet.view(user, query).get("idle").findValuesAsText("node");
  }

  @Test
  public void nodesComeInTheOrderAskedFor() {
    assertThat(nodes("eve", "")).containsExactly("gpu9", "gpu10", "gpu100");
    assertThat(nodes("eve", "sort=free")).containsExactly("gpu100", "gpu9", "gpu10");
    assertThat(nodes("eve", "sort=load")).containsExactly("gpu10", "gpu9", "gpu100");
    assertThat(nodes("eve", "sort=trouble")).containsExactly("gpu9", "gpu10", "gpu100");
  }

  @Test
  public void filtersChooseNodesAndRows() {
    assertThat(nodes("eve", "show=free")).containsExactly("gpu100");
    assertThat(nodes("eve", "show=sick")).containsExactly("gpu9");
    for (String which : ImmutableList.of("held", "idle", "warned")) {
      assertThat(nodes("eve", "show=" + which)).as(which).containsExactly("gpu9", "gpu10");
    }
    assertThat(nodes("eve", "model=NVIDIA A10")).containsExactly("gpu10");
    assertThat(idle("eve", "model=Tesla T4")).containsExactly("gpu9");
    assertThat(nodes("eve", "find= GPU10 ")).containsExactly("gpu10", "gpu100");
    assertThat(nodes("eve", "find=uNIQUE")).containsExactly("gpu100");
    assertThat(nodes("yarn", "find=éMILE")).containsExactly("gpu10");
    assertThat(idle("yarn", "find=émile")).isEmpty();
    assertThat(idle("yarn", "find=application_1_0003")).containsExactly("gpu10");
  }

  @Test
  public void aLimitCutsAfterSortingAndChangesNoTotal() {
    JsonNode all = fleet.view("eve", "");
    JsonNode cut = fleet.view("eve", "sort=load&limit=1&idle-sort=-idle&idle-limit=1&sick-limit=0");

    assertThat(cut.get("nodes").findValuesAsText("id")).containsExactly("gpu10");
    assertThat(cut.get("idle").findValuesAsText("idleSeconds")).containsExactly("7000");
    assertThat(cut.get("sick")).isEmpty();
    assertThat(cut.get("matching")).hasToString("{\"nodes\":3,\"sick\":1,\"idle\":2}");
    assertThat(fleet.view("eve", "find=nothing").get("models")).isEqualTo(all.get("models"));
    assertThat(fleet.view("eve", "find=nothing").get("summary").toString().replace("\"", ""))
        .isEqualTo(
            "{nodes:3,staleNodes:0,cards:6,free:2,held:3,idle:2,sick:1,waiting:2,unplaceable:1}");
  }

  @Test
  public void neitherASearchNorAnOrderBetraysAHiddenHolder() {
    assertThat(nodes("grace", "find=grace")).containsExactly("gpu9");
    assertThat(fleet.view("grace", "find=secret").get("waiting")).hasSize(2);
    assertThat(idle("yarn", "idle-sort=holder")).containsExactly("gpu10", "gpu9");

    for (String text : ImmutableList.of("grace", "application_", "container_", "secret")) {
      JsonNode found = fleet.view("eve", "find=" + text);
      assertThat(found.get("matching")).as(text).allMatch(count -> count.asInt() == 0);
      assertThat(found.get("waiting")).as(text).isEmpty();
    }
    assertThat(idle("eve", "idle-sort=holder")).containsExactly("gpu9", "gpu10");
    assertThat(idle("eve", "idle-sort=-holder")).containsExactly("gpu9", "gpu10");
  }

  @Test
  public void aWrongValueIsRefusedByName() {
    ImmutableMap.of(
            "show=broken", "show must be one of all, free, held, idle, sick, warned",
            "idle-sort=--node", "idle-sort must be one of node, gpu",
            "limit=-1", "limit must be a whole number",
            "sick-limit=99999999999", "sick-limit must be a whole number")
        .forEach(
            (query, message) ->
                assertThatThrownBy(() -> fleet.view("eve", query))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(message));
  }
}
