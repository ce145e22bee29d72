package io.yarngpu.it.docker;

import static com.google.common.collect.MoreCollectors.onlyElement;
import static io.yarngpu.it.Checks.assertNoGpu;
import static io.yarngpu.it.Checks.onlyCard;
import static io.yarngpu.it.DockerSpecs.NO_GPU;
import static io.yarngpu.it.DockerSpecs.ONE_GPU;
import static io.yarngpu.it.DockerSpecs.component;
import static io.yarngpu.it.DockerSpecs.service;
import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.yarngpu.it.Checks;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.NodeContainer;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.app.Service;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Http;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** Docker containers get exactly their cards, though the image asks for all of them. */
public class DockerGrantIT {
  private static final Machine MACHINE = Machine.of(5, Model.A100).minors(1, 2, 3, 0, 4);

  @ClassRule
  public static final ClusterRule YARN =
      new ClusterRule(new ClusterSpec().services().node(NodeSpec.of(MACHINE).docker()));

  @Rule public final TestRule cleanUp = YARN.cleanUp();

  private static Card cardOf(NodeContainer container) {
    return onlyCard(MACHINE, container.report());
  }

  private static URI resourceManager(String path) {
    return YARN.cluster().resourceManager().web(path);
  }

  @Test
  public void replicasGetDifferentCardsAndComponentWithNoGpuGetsNone() {
    Service service =
        YARN.launch("pair", service(component("gpu", 2, ONE_GPU), component("cpu", 1, NO_GPU)));

    List<NodeContainer> replicas = service.awaitReady("gpu", 2);
    NodeContainer withoutGpu = service.awaitReady("cpu", 1).get(0);

    assertThat(cardOf(replicas.get(0))).isNotEqualTo(cardOf(replicas.get(1)));
    assertNoGpu(withoutGpu.report());
    assertThat(YARN.node().docker().run("volume", "ls", "--quiet").checkedOut()).isEmpty();
  }

  @Test
  public void sixthReplicaWaitsUntilOneIsFlexedAway() {
    // Two components, because flexing a single one down would only withdraw the waiting replica.
    Service service =
        YARN.launch(
            "six",
            service(
                component("first", 1, ONE_GPU),
                component("rest", 5, ONE_GPU, "\"dependencies\": [\"first\"]")));
    Card flexedAway = cardOf(service.awaitReady("first", 1).get(0));
    List<NodeContainer> running = service.awaitReady("rest", 4);
    assertThat(running).extracting(DockerGrantIT::cardOf).doesNotContain(flexedAway);
    eventually()
        .during(Duration.ofSeconds(1))
        .until(() -> Checks.pendingContainers(YARN.cluster()) == 1);

    service.flex("first", 0);

    assertThat(service.awaitReady("rest", 5))
        .containsAll(running)
        .extracting(DockerGrantIT::cardOf)
        .containsExactlyInAnyOrderElementsOf(MACHINE.cards());
  }

  @Test
  public void eachContainerHasTheDeviceNodeOfItsOwnUuid() {
    List<Job> jobs = YARN.app().submit(5, Request.gpus(1).docker());

    assertThat(MACHINE.cards())
        .extracting(card -> holderOf(card, jobs).report().openNodes())
        .containsExactly(
            List.of("/dev/nvidia1"),
            List.of("/dev/nvidia2"),
            List.of("/dev/nvidia3"),
            List.of("/dev/nvidia0"),
            List.of("/dev/nvidia4"));
  }

  private static Job holderOf(Card card, List<Job> jobs) {
    return jobs.stream()
        .filter(job -> job.report().uuids().equals(List.of(card.uuid())))
        .collect(onlyElement());
  }

  @Test
  public void relaunchKeepsItsCardThoughALowerOneIsFree() {
    App app = YARN.app();
    List<Job> jobs = app.submit(5, Request.gpus(1).docker().retries(1));
    NodeContainer b = holderOf(MACHINE.card(1), jobs).container();
    holderOf(MACHINE.card(0), jobs).stop();

    b.crash();
    eventually().until(() -> b.reports().size() == 2);
    Job c = app.submit(Request.gpus(1).docker());

    assertThat(cardOf(b)).isEqualTo(MACHINE.card(1));
    assertThat(onlyCard(MACHINE, c.report())).isEqualTo(MACHINE.card(0));
  }

  @Test
  public void resourceManagerShowsUsedAndAvailableGpus() {
    assertThat(YARN.app().submit(Request.gpus(2).docker()).report().openNodes()).hasSize(2);

    JsonNode node = Http.json(resourceManager("/ws/v1/cluster/nodes")).at("/nodes/node/0");
    assertThat(gpusIn(node.path("usedResource"))).isEqualTo(2);
    assertThat(gpusIn(node.path("availableResource"))).isEqualTo(3);

    String page = Http.page(resourceManager("/cluster/nodes")).replaceAll("\\s+", " ");
    // A script holds the rows; these two columns come last but for the version.
    assertThat(page)
        .containsPattern(
            "yarn.io/gpu Used </th> <th[^>]*> yarn.io/gpu Avail </th> <th[^>]*> Version")
        .containsPattern(Pattern.quote("\"2\",\"3\",\"3.4.2\"]"));
  }

  private static int gpusIn(JsonNode resource) {
    return Streams.stream(resource.findValue("resourceInformation"))
        .filter(type -> type.path("name").asText().equals(Cluster.GPU))
        .collect(onlyElement())
        .path("value")
        .asInt();
  }

  @Test
  public void launchesAndRequestsStartNoReportOfNvidiaSmi() {
    long started = System.nanoTime();
    int before = MACHINE.starts().size();

    YARN.app().submit(5, Request.gpus(1).docker()).forEach(Job::report);
    for (int request = 0; request < 20; request++) {
      JsonNode reply = Http.json(YARN.node().web("/ws/v1/node/resources/yarn.io%2Fgpu"));
      assertThat(reply.path("assignedGpuDevices")).hasSize(5);
    }

    long polls =
        1 + Duration.ofNanos(System.nanoTime() - started).dividedBy(Duration.ofSeconds(15));
    assertThat(MACHINE.starts().stream().skip(before).filter("-q -x"::equals).count())
        .isLessThanOrEqualTo(polls);
  }
}
