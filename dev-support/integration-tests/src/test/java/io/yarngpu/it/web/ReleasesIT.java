package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Hadoop;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.cluster.ResourceManager;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Users;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.junit.Rule;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** The pages, metrics and summary on the releases that the other tests do not run. */
@RunWith(Parameterized.class)
public class ReleasesIT {
  private static final String ADMIN = Users.jobUser();

  @Rule public final ClusterRule yarn;

  public ReleasesIT(Hadoop hadoop) {
    yarn =
        new ClusterRule(
            new ClusterSpec()
                .hadoop(hadoop)
                .file("hadoop-metrics2.properties", "*.period=1")
                .set("yarn.acl.enable", true)
                .set("yarn.scheduler.capacity.root.acl_administer_queue", ADMIN)
                .set("hadoop.http.authentication.simple.anonymous.allowed", false)
                .setGpu("cluster-view-interval", "300ms")
                .node(NodeSpec.of(Machine.of(2, Model.A100)).linuxExecutor()));
  }

  @Parameterized.Parameters(name = "{0}")
  public static List<Hadoop> releases() {
    return List.of(Hadoop.V3_1_1, Hadoop.V3_3_6, Hadoop.V3_5_0);
  }

  @Test
  public void everythingWorksBehindTheDaemonsAuthentication() {
    Node node = yarn.node();
    ResourceManager resourceManager = yarn.cluster().resourceManager();
    for (String path : List.of("/gpus", "/gpus/api", "/gpus/style.css")) {
      for (URI page : List.of(node.web(path), resourceManager.web(path))) {
        assertThat(Visitor.status(page)).as("%s", page).isEqualTo(401);
        assertThat(Visitor.status(Visitor.as("ada", page))).as("%s", page).isEqualTo(200);
      }
    }
    assertThat(Visitor.status(resourceManager.web("/ws/v1/cluster/apps"))).isEqualTo(401);
    for (URI classic : List.of(node.web("/node"), resourceManager.web("/cluster"))) {
      assertThat(Http.page(Visitor.as("ada", classic))).containsOnlyOnce("href=\"/gpus\"");
    }

    App app = yarn.app();
    Job job = app.submit(Request.gpus(2));
    job.report();
    app.submit(Request.gpus(1));
    String container = job.container().id().toString();
    eventually()
        .untilAsserted(
            () -> {
              JsonNode cluster = Visitor.json(ADMIN, resourceManager.web("/gpus/api"));
              assertThat(cluster.at("/nodes/0/leases/0/container").asText()).isEqualTo(container);
              assertThat(cluster.at("/models/0/held").asInt()).isEqualTo(2);
              assertThat(cluster.at("/waiting/0/fit").asText()).isEqualTo("later");
            });
    for (URI api : List.of(node.web("/gpus/api"), resourceManager.web("/gpus/api"))) {
      assertThat(Visitor.json("mallory", api).toString()).doesNotContain(container);
    }
    URI beans = node.web("/jmx?qry=Hadoop:name=YarnGpuCard*,*");
    eventually()
        .untilAsserted(
            () ->
                assertThat(Visitor.json(ADMIN, beans).findValuesAsText("tag.Container"))
                    .containsExactly(container, container));

    Path summary = job.container().logFolder().resolve("gpu-usage.txt");
    job.stop();
    eventually().untilAsserted(() -> assertThat(summary).content().contains("(2 cards for"));
    assertThat(node.daemon().log()).doesNotContain("ERROR io.yarngpu");
    assertThat(Http.parse(node.yarn("gpu", "doctor", "--json").out()).findValuesAsText("message"))
        .anyMatch(message -> message.startsWith("Its fence is"))
        .anyMatch(
            message ->
                message.contains(
                    yarn.cluster().hadoop() == Hadoop.V3_1_1
                        ? "names no runtime"
                        : "docker.allowed.runtimes"))
        .noneMatch(message -> message.contains("cannot be understood"));
  }
}
