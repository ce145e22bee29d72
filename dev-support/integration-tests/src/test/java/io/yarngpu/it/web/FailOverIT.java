package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.Certificate;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.cluster.ResourceManager;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.RuleChain;

/**
 * The pages over HTTPS, under the Fair Scheduler, across a failover, on a node with weak isolation.
 */
public class FailOverIT {
  private static final Certificate CERTIFICATE = new Certificate();
  private static final Browser BROWSER = new Browser();

  private static final ClusterRule YARN =
      new ClusterRule(
          CERTIFICATE
              .cluster()
              .needs(Need.BROWSER)
              .highAvailability()
              .fairScheduler()
              .setGpu("cluster-view-interval", "300ms")
              .node(
                  NodeSpec.of(Machine.of(2, Model.T4))
                      .docker()
                      .setGpu("bubblewrap-path", "/nonexistent")
                      .set("yarn.nodemanager.container-retry-minimum-interval-ms", 600_000)
                      .set(
                          "yarn.nodemanager.runtime.linux.docker.privileged-containers.allowed",
                          true)
                      .set("yarn.nodemanager.runtime.linux.docker.privileged-containers.acl", "*")
                      .setExecutor("docker", "docker.privileged-containers.enabled", true)));

  @ClassRule
  public static final RuleChain ALL = RuleChain.outerRule(CERTIFICATE).around(YARN).around(BROWSER);

  @Test
  public void thePageFollowsTheActiveResourceManager() {
    App app = YARN.closeLater(App.start(YARN.cluster(), "root", each -> each.setQueue("research")));
    Job privileged =
        app.submit(
            Request.gpus(1)
                .docker()
                .entryPoint("sleep", "600")
                // Where the machine cannot run such a container, it holds its card while it awaits
                // a retry.
                .retries(1)
                .env("YARN_CONTAINER_RUNTIME_DOCKER_RUN_PRIVILEGED_CONTAINER", "true"));
    privileged.awaitAccepted();
    app.submit(Request.gpus(2));

    ResourceManager first = YARN.cluster().resourceManager();
    ResourceManager second =
        YARN.cluster().resourceManagers().stream()
            .filter(each -> each != first)
            .findAny()
            .orElseThrow();
    BROWSER.open("ada", second.web("/gpus"));
    BROWSER.awaitText("#models", "Tesla T4\t\n\t1\t1\t0");
    BROWSER.awaitText("#waiting", "root.research", "are busy");
    BROWSER.awaitText(".tile", "1 privileged container", "No working fence");
    assertThat(BROWSER.evaluate("location.protocol + location.port").asText())
        .isEqualTo("https:" + first.web("").getPort());

    String container = privileged.container().id().toString();
    Command doctor = YARN.node().yarn("gpu", "doctor");
    assertThat(doctor.out())
        .containsPattern("ok +Docker's runtime +Docker has 'nvidia'")
        .containsPattern("WARN +running NodeManager .*" + container)
        .containsPattern("FAIL +fence +No fence works")
        .containsOnlyOnce("FAIL")
        .doesNotContain("not checked");
    System.out.println(doctor.out());

    YARN.cluster().failOver();
    BROWSER.awaitText("#outage", "Stale");
    first.start();
    eventually().until(() -> BROWSER.evaluate("location.port").asInt() == second.web("").getPort());
    BROWSER.awaitText("#models", "Tesla T4\t\n\t1\t1\t0");
    assertThat(YARN.node().yarn("gpu", "status").checkedOut())
        .contains("Tesla T4", "1 privileged container", "No working fence");

    BROWSER.click(".tile h3 a");
    BROWSER.awaitText(".panel.held", container, "privileged Docker");
    BROWSER.awaitText("#notices", "No working fence", "Doctor, privileged Docker");
    BROWSER.screenshot("node-warnings");
  }
}
