package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.cluster.ResourceManager;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.ExternalResource;
import org.junit.rules.RuleChain;

/**
 * The pages over HTTPS, under the Fair Scheduler, across a failover, on a node with weak isolation.
 */
public class FailOverIT {
  private static final String PASSWORD = "for-tests";
  private static final Path KEYS =
      Path.of(System.getProperty("java.io.tmpdir"), "yarn-gpu-" + UUID.randomUUID() + ".jks");
  private static final Browser BROWSER = new Browser();

  private static final ClusterRule YARN =
      new ClusterRule(
          new ClusterSpec()
              .needs(Need.BROWSER)
              .highAvailability()
              .set("yarn.http.policy", "HTTPS_ONLY")
              .file("ssl-server.xml", stores("server"))
              .file("ssl-client.xml", stores("client"))
              .set(
                  "yarn.resourcemanager.scheduler.class",
                  "org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler")
              .set("yarn.scheduler.increment-allocation-mb", 128)
              .set(Fleet.GPU_KEY + "cluster-view-interval", "300ms")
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
  public static final RuleChain ALL =
      RuleChain.outerRule(new Certificate()).around(YARN).around(BROWSER);

  private static String stores(String side) {
    return Stream.of("keystore", "truststore")
        .flatMap(
            store ->
                Stream.of(
                    Map.entry(store + ".location", KEYS.toString()),
                    Map.entry(store + ".password", PASSWORD)))
        .map(
            setting ->
                "<property><name>ssl.%s.%s</name><value>%s</value></property>"
                    .formatted(side, setting.getKey(), setting.getValue()))
        .collect(joining("", "<configuration>", "</configuration>"));
  }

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

  /** One self-signed certificate for loopback, which every daemon shows and trusts. */
  private static final class Certificate extends ExternalResource {
    @Override
    protected void before() {
      Command.run(
              System.getProperty("java.home") + "/bin/keytool",
              "-genkeypair",
              "-keyalg",
              "RSA",
              "-storetype",
              "JKS",
              "-dname",
              "CN=localhost",
              "-ext",
              "SAN=dns:localhost,ip:127.0.0.1",
              "-keystore",
              KEYS.toString(),
              "-storepass",
              PASSWORD,
              "-keypass",
              PASSWORD)
          .checkedOut();

      Io.permit(KEYS, "rw-r--r--");
    }

    @Override
    protected void after() {
      Io.run(() -> Files.delete(KEYS));
    }
  }
}
