package io.yarngpu.it.faults;

import static io.yarngpu.it.Checks.assertRefused;
import static io.yarngpu.it.Checks.awaitGpus;
import static io.yarngpu.it.Checks.logLines;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Io;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** One card, passed from container to container. */
public class HandOverIT {
  private static final Machine MACHINE = Machine.of(1, Model.A100);

  @ClassRule
  public static final ClusterRule YARN =
      new ClusterRule(
          new ClusterSpec()
              .node(
                  NodeSpec.of(MACHINE)
                      .setGpu("poll-interval", "1h")
                      .setGpu("discovery-timeout", "2s")
                      .setGpu("hand-over-timeout", "8s")
                      .set("yarn.nodemanager.sleep-delay-before-sigkill.ms", 30_000)));

  @Rule public final TestRule cleanUp = YARN.cleanUp();

  @Test
  public void aNewcomerWaitsForADyingHolderWhileOthersStart() throws Exception {
    App app = YARN.app();
    Path gate = Io.openFolder(YARN.cluster().folder().resolve("gate")).resolve("open");
    Job dying =
        app.submit(
            Request.gpus(1)
                .command(
                    "trap 'echo dying' TERM; report-gpus; until [ -e "
                        + gate
                        + " ]; do sleep 0.1; done"));
    dying.report();
    int startsBefore = MACHINE.starts().size();
    dying.release();
    dying.container().awaitOutput("dying");
    // The ResourceManager frees a card early only if it has not yet heard of its holder's launch.
    // One card too many has the same effect, without a race.
    setTotal(2);
    Job next = app.submit(Request.gpus(1));
    next.awaitAccepted();
    app.submit(Request.gpus(0)).report();
    assertThat(next.container().reports()).isEmpty();
    Io.write(gate, "");
    assertThat(next.report().uuids()).hasSize(1);
    assertThat(MACHINE.starts().stream().skip(startsBefore))
        .singleElement()
        .asString()
        .isEqualTo("-q -x -i " + MACHINE.card(0).uuid());
    dying.awaitEnd();
    setTotal(1);
  }

  private static void setTotal(long gpus) throws Exception {
    Resource capability =
        YARN.cluster().client().getNodeReports(NodeState.RUNNING).get(0).getCapability();
    capability.setResourceValue(Cluster.GPU, gpus);
    ClientRMProxy.createRMProxy(
            YARN.cluster().clientConf(), ResourceManagerAdministrationProtocol.class)
        .updateNodeResource(
            UpdateNodeResourceRequest.newInstance(
                Map.of(YARN.node().id(), ResourceOption.newInstance(capability, -1))));
    awaitGpus(YARN.cluster(), gpus);
  }

  @Test
  public void aLeftoverProcessHoldsTheCardBackButAMonitoringAgentDoesNot() throws IOException {
    App app = YARN.app();
    Process agent = new ProcessBuilder("sleep", "600").start();
    ProcessHandle leftover = leaveProcess(app);
    try {
      MACHINE.card(0).addProcess(agent.pid());
      Job killed = app.submit(Request.gpus(1));
      killed.awaitAccepted();
      assertThat(killed.stop().getDiagnostics()).contains("killed").doesNotContain("Cannot grant");

      assertRefused(app.submit(Request.gpus(1)), "left pid " + leftover.pid() + " on it");
      awaitGpus(YARN.cluster(), 0);
      assertThat(logLines(YARN.node(), "left pid " + leftover.pid()))
          .filteredOn(line -> line.contains("The hand-over of"))
          .hasSize(1);
      leftover.destroyForcibly();
      awaitGpus(YARN.cluster(), 1);
      assertThat(app.submit(Request.gpus(1)).report().uuids()).hasSize(1);
    } finally {
      leftover.destroyForcibly();
      agent.destroyForcibly();
    }
  }

  @Test
  public void aCardThatCannotBeProbedStaysHeldBack() {
    App app = YARN.app();
    Job first = app.submit(Request.gpus(1));
    first.report();
    MACHINE.hangDriver();
    Job next;
    try {
      first.stop();
      next = app.submit(Request.gpus(1));
      YARN.node().daemon().awaitLog("held back: it cannot be seen to be empty");
      assertThat(next.container().reports()).isEmpty();
    } finally {
      MACHINE.repairDriver();
    }
    assertThat(next.report().uuids()).hasSize(1);
  }

  /** A job that ends, and leaves a process of another session on its card. */
  private static ProcessHandle leaveProcess(App app) {
    Job job =
        app.submit(
            Request.gpus(1)
                .command(
                    "setsid sleep 600 </dev/null & touch $GPU_PROCESSES/$YARN_GPU_UUIDS.$!; echo"
                        + " $!; sleep 0.3"));
    job.awaitEnd();
    return ProcessHandle.of(Long.parseLong(job.container().output().strip())).orElseThrow();
  }
}
