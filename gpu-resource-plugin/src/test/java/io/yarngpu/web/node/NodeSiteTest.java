package io.yarngpu.web.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.testing.FakeDriver;
import io.yarngpu.testing.WatchedNode;
import org.junit.Test;

/** The NodeManager's /gpus/api. */
public class NodeSiteTest {
  private final FakeDriver driver = new FakeDriver(2);

  @Test
  public void tellsStatesReasonsAndLeasesWithoutAProbe() throws Exception {
    driver.describe(1, FakeDriver.ECC_FAULT);
    try (WatchedNode watched = new WatchedNode(driver, "named-resources.hamster", "a,b")) {
      watched.grant(1, "ada", ResourceNames.GPU);
      watched.grant(2, "grace", "hamster");
      long probes = driver.calls("");

      JsonNode reply = WatchedNode.reply(watched.site(), "ada", "");

      assertThat(driver.calls("")).isEqualTo(probes);
      assertThat(reply.at("/cards/0/state").asText()).isEqualTo("held");
      assertThat(reply.at("/cards/0/utilizationPercent").isNull()).isTrue();
      assertThat(reply.at("/cards/1/state").asText()).isEqualTo("out-of-service");
      assertThat(reply.at("/cards/1/reason").asText()).contains("ECC");
      assertThat(reply.at("/fence/kind").asText()).isEqualTo("advisory");
      assertThat(reply.at("/namedResources/0/held").asInt()).isEqualTo(1);
      assertThat(reply.at("/leases").findValuesAsText("user")).containsExactly("ada");
      assertThat(reply.at("/leases/0/units/0/label").asText()).isEqualTo("GPU 0 (Tesla T4)");
      assertThat(reply.at("/hiddenLeases").asInt()).isEqualTo(1);
    }
  }

  @Test
  public void warnsOfASilentDriverAndAWeakFenceWorstFirst() throws Exception {
    driver.failWith("no module");
    try (WatchedNode watched = new WatchedNode(driver, "named-resources.gerbil", "2")) {
      JsonNode warnings = WatchedNode.reply(watched.site(), "eve", "brief=").get("warnings");

      assertThat(warnings.findValuesAsText("title"))
          .containsExactly("Driver not answering", "Advisory isolation", "Notice");
      assertThat(warnings.findValuesAsText("severe")).containsExactly("true", "false", "false");
      assertThat(warnings.toString()).contains("no module", "gerbil is not offered");
    }
  }

  @Test
  public void aReasonNamesAContainerOnlyToAnAdministrator() throws Exception {
    try (WatchedNode watched = new WatchedNode(driver)) {
      watched.node().ledger().restoreUnmatched("container_e17_1_0001_01_000002", 1);
      assertThat(WatchedNode.reply(watched.site(), "yarn", "").toString())
          .contains("container_e17");
      assertThat(WatchedNode.reply(watched.site(), "eve", "").toString())
          .contains("granted a container a card")
          .doesNotContain("0001");
      assertThat(WatchedNode.reply(watched.site(), "yarn", "brief=").toString())
          .doesNotContain("0001");
    }
  }
}
