package io.yarngpu.it.fence;

import static io.yarngpu.it.Checks.uuidOf;
import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.Checks;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.GpuReport;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.SignalContainerCommand;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/**
 * Real processes open real device nodes. Each node has four cards with minors out of order, two of
 * them managed.
 */
@RunWith(Parameterized.class)
public class FenceIT {
  @ClassRule
  public static final ClusterRule YARN =
      new ClusterRule(
          new ClusterSpec()
              .needs(Need.ROOT, Need.BUBBLEWRAP)
              .node(node().linuxExecutor().cgroupV1())
              .node(node().linuxExecutor())
              .node(node()));

  @Rule public final TestRule cleanUp = YARN.cleanUp();

  @Parameterized.Parameter(0)
  public int number;

  @Parameterized.Parameter(1)
  public String fence;

  @Parameterized.Parameter(2)
  public String host;

  private Node node;
  private App app;

  @Parameterized.Parameters(name = "{1} on {2}")
  public static Object[][] nodes() {
    return new Object[][] {
      {0, "cgroup", "cgroup v1"},
      {1, "bubblewrap", "cgroup v2 only"},
      {2, "bubblewrap", "the no-root executor"}
    };
  }

  private static NodeSpec node() {
    return NodeSpec.of(Machine.of(4, Model.A100).minors(2, 3, 0, 1))
        .setGpu("allowed-gpu-devices", "0:2,3:1")
        .setGpu("poll-interval", "200ms")
        .set("yarn.nodemanager.sleep-delay-before-sigkill.ms", 10_000)
        // Else Hadoop leaves the limit to a memory cgroup.
        .set("yarn.nodemanager.resource.memory.enforced", false);
  }

  @Before
  public void start() {
    node = YARN.cluster().node(number);
    app = YARN.app();
  }

  @Test
  public void aContainerOpensItsOwnCardAndNoOther() {
    assertThat(node.daemon().log())
        .contains("GPU isolation for containers without Docker: " + fence);
    List<Job> jobs =
        app.submit(
            2,
            Request.gpus(1)
                .on(node)
                .command(
                    "echo cuda=${CUDA_VISIBLE_DEVICES-unset}; exec report-gpus sleep infinity"));
    assertThat(jobs.stream().map(Checks::uuidOf))
        .containsExactlyInAnyOrder(node.machine().card(0).uuid(), node.machine().card(3).uuid());
    for (Job job : jobs) {
      Checks.onlyCard(node.machine(), job.report());
      job.awaitOutput("cuda=unset");
    }
    assertThat(app.submit(Request.gpus(0).on(node).env("YARN_GPU_UUIDS", "GPU-forged")).report())
        .isEqualTo(new GpuReport(List.of(), List.of()));
  }

  @Test
  public void nothingOfTheApplicationRunsOutsideTheFence() {
    ClusterRule.assume(Need.C_COMPILER);
    Path folder = Io.openFolder(YARN.cluster().folder().resolve("early" + number));
    Path opened = folder.resolve("opened");
    Path probe =
        Io.writeProgram(
            folder.resolve("probe"),
            "for n in 0 1 2 3; do [[ $(LC_ALL=C; { : <>/dev/nvidia$n; } 2>&1) == *'No such device"
                + " or address' ]] && echo $0 $n >>"
                + opened
                + "; done; :\n");
    Path source =
        Io.write(
            folder.resolve("preload.c"),
            """
            #include <errno.h>
            #include <stdio.h>
            __attribute__((constructor)) static void probe(void) {
              char node[] = "/dev/nvidia0";
              for (; node[11] < '4'; node[11]++) {
                if (!fopen(node, "r") && errno == ENXIO) {
                  FILE *out = fopen("%s", "a");
                  fprintf(out, "preload %%c\\n", node[11]);
                  fclose(out);
                }
              }
            }
            """
                .formatted(opened));
    Command.run("cc", "-shared", "-fPIC", "-o", folder + "/preload.so", source.toString())
        .checkedOut();
    Map<String, String> tricks =
        Map.of(
            "HIDDEN",
            "$(bash " + probe + ")",
            "BASH_ENV",
            probe.toString(),
            "LD_PRELOAD",
            folder + "/preload.so");
    tricks.forEach(
        (name, value) -> {
          Job job = app.submit(Request.gpus(1).on(node).env(name, value));
          String minor = Integer.toString(node.machine().card(uuidOf(job)).minor());
          job.stop();
          assertThat(Io.read(opened).lines())
              .as(name)
              .isNotEmpty()
              .allMatch(line -> line.endsWith(" " + minor));
          Io.run(() -> Files.delete(opened));
        });
  }

  @Test
  public void aRelaunchFollowsItsCardToANewMinor() {
    Job job = app.submit(Request.gpus(1).on(node).retries(1));
    GpuReport first = job.report();
    try {
      node.machine().minors(1, 0, 3, 2);
      int polls = node.machine().starts().size();
      eventually().until(() -> node.machine().starts().size() > polls + 2);
      job.container().crash();
      eventually().until(() -> job.container().reports().size() == 2);
      assertThat(job.report().uuids()).isEqualTo(first.uuids());
      assertThat(job.report().openNodes()).isNotEqualTo(first.openNodes());
      Checks.onlyCard(node.machine(), job.report());
    } finally {
      node.machine().minors(2, 3, 0, 1);
    }
  }

  @Test
  public void signalsAndExitCodesPassEvenAfterARestart() throws Exception {
    Path program =
        Io.write(
            YARN.cluster().folder().resolve("Job.java"),
            """
            class Job {
              public static void main(String[] none) throws Exception {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                  System.out.println("saved");
                  Runtime.getRuntime().halt(42);
                }));
                System.out.println("working");
                Thread.sleep(600_000);
              }
            }
            """);
    Job graceful =
        app.submit(
            Request.gpus(1)
                .on(node)
                .and("memory-mb", 1024)
                .command(
                    "exec "
                        + System.getProperty("java.home")
                        + "/bin/java "
                        + String.join(" ", YARN.cluster().hadoop().jvmOptions())
                        + " "
                        + program));
    graceful.awaitOutput("working");
    YARN.cluster()
        .client()
        .signalToContainer(graceful.container().id(), SignalContainerCommand.OUTPUT_THREAD_DUMP);
    graceful.awaitOutput("Full thread dump");
    node.restart();
    YARN.cluster()
        .client()
        .signalToContainer(graceful.container().id(), SignalContainerCommand.GRACEFUL_SHUTDOWN);
    assertThat(graceful.awaitEnd().getExitStatus()).isEqualTo(42);
    assertThat(graceful.container().output()).contains("saved");
  }

  @Test
  public void memoryIsStillCounted() {
    Job hog =
        app.submit(
            Request.gpus(1)
                .on(node)
                .and("memory-mb", 128)
                .command("{ head -c 300M /dev/zero; sleep infinity; } | tail"));
    assertThat(hog.awaitEnd().getExitStatus()).isEqualTo(ContainerExitStatus.KILLED_EXCEEDED_PMEM);
  }

  @Test
  public void otherDevicesWorkAsBefore() {
    node.run(
            "bash",
            "-c",
            "mkdir -p /dev/infiniband; mknod -m 666 /dev/infiniband/uverbs0 c 1 5; ln -s nvidia0"
                + " /dev/alias; echo shared > /dev/shm/note")
        .checkedOut();
    Job job =
        app.submit(
            Request.gpus(1)
                .on(node)
                .command(
                    "cat /dev/shm/note; head -c 3 /dev/infiniband/uverbs0 | wc -c; ls"
                        + " /dev/nvidiactl; : <>/dev/ptmx && echo terminal; cat /dev/alias 2>&1 |"
                        + " grep -c 'No such device'"));
    job.awaitEnd();
    assertThat(job.container().output().lines())
        .containsExactly("shared", "3", "/dev/nvidiactl", "terminal", "0");
  }

  @Test
  public void noCgroupAndNoOtherProcessLeadsOut() {
    Job job =
        app.submit(
            Request.gpus(0)
                .on(node)
                .command(
                    "cat /proc/*/root/dev/nvidia[0-3] 2>&1 | grep -c 'No such device'; grep devices"
                        + " /proc/self/cgroup; :"));
    job.awaitEnd();
    assertThat(job.container().output()).startsWith("0\n");
    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        node.run("find", "/sys/fs/cgroup", "-name", job.container().id().toString())
                            .out())
                    .isEmpty());
  }
}
