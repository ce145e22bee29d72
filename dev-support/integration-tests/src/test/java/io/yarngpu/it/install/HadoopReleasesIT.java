package io.yarngpu.it.install;

import static io.yarngpu.it.Checks.assertNoGpu;
import static io.yarngpu.it.Checks.onlyCard;
import static io.yarngpu.it.DockerSpecs.NO_GPU;
import static io.yarngpu.it.DockerSpecs.ONE_GPU;
import static io.yarngpu.it.DockerSpecs.component;
import static io.yarngpu.it.DockerSpecs.service;
import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.yarngpu.it.Checks;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.NodeContainer;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.app.Service;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Hadoop;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Fault;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Http;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** One jar does the main job on every release. docs/compatibility.md is the table of these runs. */
@RunWith(Parameterized.class)
public class HadoopReleasesIT {
  private final Hadoop hadoop;
  private final Machine machine = Machine.of(4, Model.A100).minors(1, 2, 3, 0);

  @Rule public final ClusterRule yarn;

  public HadoopReleasesIT(Hadoop hadoop) {
    this.hadoop = hadoop;
    ClusterSpec spec =
        new ClusterSpec()
            .hadoop(hadoop)
            .needs(Need.BUBBLEWRAP)
            .setGpu("cluster-view-interval", "500ms")
            .node(NodeSpec.of(machine).docker().cgroupV1().setGpu("poll-interval", "300ms"));
    yarn = new ClusterRule(hadoop.hasServices() ? spec.services() : spec);
  }

  @Parameterized.Parameters(name = "{0}")
  public static Hadoop[] releases() {
    return Hadoop.values();
  }

  @Test
  public void runsDockerAndPlainContainersAcrossARestart() {
    App app = yarn.app();
    List<NodeContainer> holders = new ArrayList<>(startDockerContainers(app));
    holders.add(startPlainContainers(app));
    yarn.node().daemon().awaitLog("without Docker: cgroup");
    List<Card> held = holders.stream().map(holder -> onlyCard(machine, holder.report())).toList();
    assertThat(held).doesNotHaveDuplicates();

    yarn.node().spec().setGpu("isolation", "bubblewrap");
    machine.reorder(3, 2, 1, 0);
    yarn.node().restart();
    yarn.node().daemon().awaitLog("without Docker: bubblewrap");

    Job last = app.submit(Request.gpus(1));
    Card lastCard = onlyCard(machine, last.report());
    assertThat(lastCard).isNotIn(held);
    holders.add(last.container());
    assertEndpointsShow(holders);
    assertCommandsWork();
    last.stop();
    assertResourceManagerFollows(lastCard);
    assertThat(yarn.node().daemon().log())
        .doesNotContain("NoSuchMethodError", "NoClassDefFoundError", "ClassCastException");
  }

  /** Starts two with a GPU each, which it returns, and one without. */
  private List<NodeContainer> startDockerContainers(App app) {
    if (hadoop.hasServices()) {
      Service service =
          yarn.launch("main", service(component("gpu", 2, ONE_GPU), component("cpu", 1, NO_GPU)));
      assertNoGpu(service.awaitReady("cpu", 1).get(0).report());
      return service.awaitReady("gpu", 2);
    }
    assertNoGpu(app.submit(Request.gpus(0).docker()).report());
    return app.submit(2, Request.gpus(1).docker()).stream().map(Job::container).toList();
  }

  /** Starts one with a GPU, which it returns, and one without. */
  private static NodeContainer startPlainContainers(App app) {
    assertNoGpu(app.submit(Request.gpus(0)).report());
    return app.submit(Request.gpus(1)).container();
  }

  private void assertEndpointsShow(List<NodeContainer> holders) {
    List<String> ids = holders.stream().map(holder -> holder.id().toString()).toList();
    JsonNode rest = Http.json(yarn.node().web("/ws/v1/node/resources/yarn.io%2Fgpu"));
    assertThat(rest.findValuesAsText("uuid"))
        .containsExactlyInAnyOrderElementsOf(machine.cards().stream().map(Card::uuid).toList());
    assertThat(rest.findValuesAsText("containerId")).containsExactlyInAnyOrderElementsOf(ids);

    for (URI page :
        List.of(yarn.node().web("/gpus"), yarn.cluster().resourceManager().web("/gpus"))) {
      assertThat(Http.page(page)).containsPattern("<title>.*GPUs");
      URI api = URI.create(page + "/api");
      eventually().untilAsserted(() -> assertThat(Http.page(api)).contains(ids));
    }
  }

  private void assertCommandsWork() {
    assertThat(yarn.node().yarn("gpu", "devices").checkedOut()).contains(machine.card(0).uuid());
    Command doctor = yarn.node().yarn("gpu", "doctor");
    assertThat(doctor.checkedOut()).doesNotContain("FAIL");
    assertThat(yarn.cluster().yarn("gpu", "status").checkedOut()).contains("A100");
    if (hadoop.hasServices()) {
      String example = Checkout.example("smoke-test.json").toString();
      Command check = yarn.cluster().yarn("gpuspec", "check", "--cluster", example);
      assertThat(check.checkedOut() + check.err()).contains("0 errors");
    }
  }

  private void assertResourceManagerFollows(Card free) {
    free.fail(Fault.ECC);
    Checks.awaitGpus(yarn.cluster(), 3);
    free.repair();
    Checks.awaitGpus(yarn.cluster(), 4);
  }
}
