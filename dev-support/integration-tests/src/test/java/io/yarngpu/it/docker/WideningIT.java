package io.yarngpu.it.docker;

import static io.yarngpu.it.Checks.assertNoGpu;
import static io.yarngpu.it.Checks.assertRefused;
import static io.yarngpu.it.Checks.onlyCard;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.GpuReport;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Docker;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Io;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Neither the image nor the application can widen a grant, in either launch mode. */
@RunWith(Parameterized.class)
public class WideningIT {
  private static final String VISIBLE = "NVIDIA_VISIBLE_DEVICES";
  private static final String RUNTIME = "YARN_CONTAINER_RUNTIME_DOCKER_RUNTIME";
  private static final String MOUNTS = "YARN_CONTAINER_RUNTIME_DOCKER_MOUNTS";
  private static final String DEVICE_REQUEST = "/dev/null:/var/run/nvidia-container-devices/all:ro";
  private static final String SWARM_IMAGE = "nvidia/swarm";
  private static final String SWARM = "swarm-resource = \"DOCKER_RESOURCE_GPU,SITE_GPUS\"\n";
  private static final String ACCEPT_MOUNTS =
      "accept-nvidia-visible-devices-as-volume-mounts = true\n";
  private static final Machine MACHINE = Machine.of(3, Model.T4);

  @ClassRule
  public static final ClusterRule YARN =
      new ClusterRule(
          new ClusterSpec()
              .node(
                  NodeSpec.of(MACHINE)
                      .docker()
                      // As lax as a site could be, so that only the plugin stands in the way.
                      .setExecutor("docker", "docker.allowed.ro-mounts", "/")));

  @Rule public final TestRule cleanUp = YARN.cleanUp();

  @Parameterized.Parameter public Mode mode;
  private App app;

  /** How YARN starts the container. */
  public enum Mode {
    LAUNCH_SCRIPT,
    ENTRY_POINT
  }

  @Parameterized.Parameters(name = "{0}")
  public static Mode[] modes() {
    return Mode.values();
  }

  @BeforeClass
  public static void addImages() {
    YARN.node().docker().addImage(SWARM_IMAGE, "ENV SITE_GPUS=all");
    YARN.node().docker().addImage("stranger/cuda");
  }

  @Before
  public void startApplication() {
    configureRuntime("");
    app = YARN.app();
  }

  private static void configureRuntime(String toml) {
    Io.write(YARN.node().runtimeConfig(), toml);
  }

  private Job submit(int gpus, UnaryOperator<Request> attempt) {
    Request request = Request.gpus(gpus).docker();
    if (mode == Mode.ENTRY_POINT) {
      request.entryPoint("report-gpus", "sleep", "infinity");
    }
    return app.submit(attempt.apply(request));
  }

  private void assertChangesNothing(UnaryOperator<Request> attempt) {
    Job withGpu = submit(1, attempt);
    Job withoutGpu = submit(0, attempt);
    onlyCard(MACHINE, withGpu.report());
    assertNoGpu(withoutGpu.report());
  }

  /** Shows that the same attempt does work on this Docker when YARN is not in between. */
  private static void assertWidensPlainDocker(String image, String option) {
    String output =
        YARN.node()
            .docker()
            .run("run", "--rm", "--net=none", "-e", VISIBLE + "=void", option, image, "report-gpus")
            .checkedOut();
    assertThat(GpuReport.parse(output).get(0).openNodes()).hasSize(3);
  }

  @Test
  public void applicationsOwnVariables() {
    assertWidensPlainDocker(Docker.IMAGE, "--env=" + VISIBLE + "=all");

    assertChangesNothing(
        request ->
            request
                .env(VISIBLE, "all")
                .env("CUDA_VERSION", "8.0")
                .env("YARN_GPU_UUIDS", MACHINE.card(0).uuid() + "," + MACHINE.card(1).uuid()));
  }

  @Test
  public void lineBreakInAValue() {
    UnaryOperator<Request> attempt =
        request -> request.env(VISIBLE, "void").env("ZZ_NOTE", "text\n" + VISIBLE + "=all");

    if (mode == Mode.ENTRY_POINT) {
      assertRefused(submit(1, attempt), "ZZ_NOTE holds a line break");
      assertRefused(submit(0, attempt), "ZZ_NOTE holds a line break");
    } else {
      assertChangesNothing(attempt);
    }
  }

  @Test
  public void choosingTheNvidiaRuntime() {
    assertChangesNothing(request -> request.env(RUNTIME, "nvidia"));
  }

  @Test
  public void choosingAnotherRuntime() {
    assertRefused(submit(1, request -> request.env(RUNTIME, "runc")), "Remove " + RUNTIME);
    assertNoGpu(submit(0, request -> request.env(RUNTIME, "runc")).report());
  }

  @Test
  public void swarmVariablesOfTheApplication() {
    configureRuntime(SWARM);
    assertWidensPlainDocker(Docker.IMAGE, "--env=DOCKER_RESOURCE_GPU=all");

    assertChangesNothing(
        request -> request.env("DOCKER_RESOURCE_GPU", "all").env("SITE_GPUS", "all"));
  }

  @Test
  public void swarmVariableOfTheImage() {
    configureRuntime(SWARM);
    assertWidensPlainDocker(SWARM_IMAGE, "--read-only=false");

    assertChangesNothing(request -> request.docker(SWARM_IMAGE));
  }

  @Test
  public void mountThatRequestsDevices() {
    configureRuntime(ACCEPT_MOUNTS);
    assertWidensPlainDocker(Docker.IMAGE, "--volume=" + DEVICE_REQUEST);

    for (String mount : List.of(DEVICE_REQUEST, DEVICE_REQUEST.replace("/run/", "/x/..//run/"))) {
      assertRefused(submit(1, request -> request.env(MOUNTS, mount)), "outside YARN's grant");
      assertRefused(submit(0, request -> request.env(MOUNTS, mount)), "outside YARN's grant");
    }
  }

  @Test
  public void mountOfADeviceNode() {
    assertRefused(
        submit(0, request -> request.env(MOUNTS, "/dev/nvidia1:/dev/nvidia1:ro")),
        "outside YARN's grant");
  }

  @Test
  public void mountOfTheHostsWholeDevFolder() {
    assertChangesNothing(request -> request.env(MOUNTS, "/dev:/dev:ro"));
  }

  @Test
  public void untrustedImageStillRunsAndGetsNoGpu() {
    // It gets no mounts and so no launch script, which leaves it only ENTRYPOINT mode.
    Job job = submit(0, request -> request.docker("stranger/cuda").entryPoint("report-gpus"));

    assertNoGpu(job.report());
  }
}
