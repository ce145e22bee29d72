package io.yarngpu.web.cluster;

import static io.yarngpu.testing.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.ImmutableMultiset;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;

/** The collector and the cluster's reply, between made-up books and real node replies. */
public class ClusterSiteTest {
  @Rule public final FakeFleet fleet = new FakeFleet();
  private JsonNode twoCardsOneHeld;

  @Before
  public void describeANode() throws Exception {
    twoCardsOneHeld = FakeFleet.report("ada");
  }

  @Test
  public void totalsTellFreeFromUnusableAndFromUnknown() throws Exception {
    fleet.add("fine", NodeState.RUNNING, 2, web -> twoCardsOneHeld);
    fleet.add("unhealthy", NodeState.UNHEALTHY, 2, web -> twoCardsOneHeld);
    fleet.add("dying", NodeState.RUNNING, 2, web -> twoCardsOneHeld);
    fleet.add("stock", NodeState.RUNNING, 4, failing("it does not serve /gpus"));
    fleet.add("odd", NodeState.RUNNING, 0, web -> JsonNodeFactory.instance.arrayNode());
    fleet.start(Duration.ofMillis(100));
    eventually(() -> assertThat(view("ada").at("/nodes/0/stale").asBoolean(true)).isFalse());

    fleet.readers.put("dying", failing("Connection refused"));

    eventually(
        () ->
            assertThat(view("ada").get("models").toString().replace('"', '\''))
                .isEqualTo(
                    "[{'model':null,'resource':'yarn.io/gpu','free':3,'held':1,'outOfService':0,'unknown':0},{'model':'Tesla"
                        + " T4','resource':'yarn.io/gpu','free':1,'held':2,'outOfService':1,'unknown':2}]"));
    JsonNode dying = view("ada").at("/nodes/0");
    assertThat(dying.at("/warnings/0/detail").asText()).contains("Connection refused");
    assertThat(dying.at("/cards")).hasSize(2);
    assertThat(dying.at("/leases/0/cards")).hasToString("[0]");
    assertThat(view("eve").toString()).doesNotContain("ada", "application_", "container_");
    eventually(
        () ->
            assertThat(view("eve").get("withoutGpus").toString())
                .contains("no cards and leases", "odd"));
  }

  @Test
  public void viewersCauseNoRequestToANode() throws Exception {
    fleet.add("fine", NodeState.RUNNING, 2, web -> twoCardsOneHeld);
    fleet.start(Duration.ofHours(1));
    eventually(() -> assertThat(view("ada").at("/nodes/0/stale").asBoolean(true)).isFalse());
    IntStream.range(0, 100).forEach(viewer -> view("user" + viewer));
    assertThat(fleet.reads).containsExactly("fine");
  }

  @Test
  public void aLargeFleetIsAskedLessOften() throws Exception {
    IntStream.range(0, 2001)
        .forEach(n -> fleet.add("node" + n, NodeState.LOST, 2, web -> twoCardsOneHeld));
    Collector collector = fleet.start(Duration.ofHours(1));

    eventually(() -> assertThat(collector.interval()).hasHours(2));
  }

  @Test
  public void hungNodesHoldUpNoOtherOnceTheyHaveFailed() throws Exception {
    Collector.Reader hangsTheSecondTime =
        web -> {
          if (fleet.reads.count(web) > 1) {
            // Until the collector is closed.
            LockSupport.parkNanos(TimeUnit.MINUTES.toNanos(5));
          }
          throw new IOException("timed out");
        };
    IntStream.range(0, 100)
        .forEach(n -> fleet.add("hung" + n, NodeState.RUNNING, 2, hangsTheSecondTime));
    fleet.add("fine", NodeState.RUNNING, 2, web -> twoCardsOneHeld);
    fleet.start(Duration.ofMillis(100));
    eventually(() -> assertThat(fleet.reads.count("fine")).isGreaterThan(4));
    assertThat(view("ada").at("/nodes/0/stale").asBoolean()).isFalse();
  }

  @Test
  public void waitingRequestsAreJudgedAgainstTheNodesInService() throws Exception {
    fleet.add("fine", NodeState.RUNNING, 2, web -> twoCardsOneHeld);
    fleet.add("large", NodeState.DECOMMISSIONING, 8, web -> twoCardsOneHeld);
    fleet.waiting.add(
        WaitingApplication.of(
            ApplicationId.newInstance(1, 2),
            "secret",
            "grace",
            "default",
            ImmutableMultiset.of(
                Shape.of(FakeFleet.gpus(1), ""),
                Shape.of(FakeFleet.gpus(2), ""),
                Shape.of(FakeFleet.gpus(3), ""),
                Shape.of(FakeFleet.gpus(1), "blue"))));
    fleet.start(Duration.ofHours(1));
    eventually(
        () ->
            assertThat(view("eve").findValuesAsText("fit"))
                .containsExactly("now", "later", "never", "never"));
    assertThat(view("eve").toString())
        .contains(
            "needs 3 of yarn.io/gpu, and the largest GPU node in service has 2",
            "partition blue has a GPU")
        .doesNotContain("secret", "grace");
    assertThat(view("grace").at("/waiting/0/name").asText()).isEqualTo("secret");
  }

  private static Collector.Reader failing(String why) {
    return web -> {
      throw new IOException(why);
    };
  }

  private JsonNode view(String user) {
    return fleet.view(user, "");
  }
}
