package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Fault;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationAccessType;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.util.Records;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TestRule;

/** What a container leaves behind, and what users without privilege get to see. */
public class HoldersIT {
  @ClassRule
  public static final ClusterRule YARN =
      new ClusterRule(
          new ClusterSpec()
              .needs(Need.ROOT)
              .set("yarn.acl.enable", true)
              .set("yarn.scheduler.capacity.root.acl_administer_queue", "operator")
              .setGpu("poll-interval", "300ms")
              .setGpu("cluster-view-interval", "300ms")
              .node(NodeSpec.of(Machine.of(2, Model.T4)))
              .node(NodeSpec.of(Machine.of(2, Model.A100)).linuxExecutor()));

  @Rule public final TestRule cleanUp = YARN.cleanUp();

  private final Node noRoot = YARN.cluster().node(0);
  private final Node withExecutor = YARN.cluster().node(1);

  @Test
  public void theSummaryOfABugClearsTheHardware() {
    Job bug = YARN.app().submit(Request.gpus(1).on(noRoot).command("exit 3"));
    bug.awaitEnd();
    awaitSummary(bug, "Exit code      3", "no fault, also at the first check after the end");
  }

  @Test
  public void theSummaryNamesAFaultThatIsSeenOnlyAfterTheEnd() throws IOException {
    Job victim = YARN.app().submit(Request.gpus(1).on(withExecutor));
    Card card = withExecutor.machine().card(victim.report().uuids().get(0));
    card.setLoad(80, 40_000);
    eventually().until(() -> Http.page(withExecutor.web("/gpus/api")).contains("40000,40000"));

    // The job ends while the poller waits for an answer from before the fault.
    int probes = withExecutor.machine().slowDriver(Duration.ofSeconds(4)).starts().size();
    eventually().until(() -> withExecutor.machine().starts().size() >= probes + 2);
    card.fail(Fault.ECC);
    victim.container().crash();
    awaitSummary(victim, "no fault up to the last check");
    withExecutor.machine().repairDriver();

    Path file =
        awaitSummary(
            victim, card.uuid(), "GPU-seconds", "peak 80%", "peak 40000 MiB", "FAULT", "ECC");
    // With Kerberos, Hadoop shows and collects only the logs that the job's user owns.
    assertThat(Files.getOwner(file).getName()).isEqualTo(Users.jobUser());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-rw----");
    System.out.println(Io.read(file));
  }

  @Test
  public void aSummaryOutlivesARestartOfTheNodeManager() {
    Job job = YARN.app().submit(Request.gpus(2).on(noRoot));
    job.report();
    noRoot.restart();
    job.release();
    awaitSummary(job, "stopped by YARN", "(2 cards for", "only since the NodeManager's restart");
  }

  private static Path awaitSummary(Job job, String... parts) {
    Path file = job.container().logFolder().resolve("gpu-usage.txt");
    eventually().untilAsserted(() -> assertThat(file).content().contains(parts));
    return file;
  }

  @Test
  public void viewAclsAndQueueAdministratorsAreAdmitted() {
    ContainerLaunchContext master = Records.newRecord(ContainerLaunchContext.class);
    Map<ApplicationAccessType, String> acls = Map.of(ApplicationAccessType.VIEW_APP, "colleague");
    master.setApplicationACLs(acls);
    App app =
        YARN.closeLater(
            App.start(YARN.cluster(), "edsger", each -> each.setAMContainerSpec(master)));
    app.submit(Request.gpus(1).on(noRoot).edit(launch -> launch.setApplicationACLs(acls))).report();

    URI cluster = YARN.cluster().resourceManager().web("/gpus/api");
    eventually()
        .untilAsserted(() -> assertThat(holders("colleague", cluster)).containsExactly("edsger"));
    assertThat(holders("operator", cluster)).contains("edsger");
    assertThat(holders("stranger", cluster)).isEmpty();
    assertThat(holders("colleague", noRoot.web("/gpus/api"))).containsExactly("edsger");
  }

  private static List<String> holders(String viewer, URI api) {
    return Visitor.json(viewer, api).findValuesAsText("user");
  }

  /** On this node the command runs as an ordinary user. */
  @Test
  public void doctorDoesNotJudgeWhatItsUserMayNotRead() {
    Path site = noRoot.confFolder().resolve("yarn-site.xml");
    Path cfg = noRoot.confFolder().resolve("container-executor.cfg");
    String original = Io.read(site);
    Io.write(site, original.replace("GpuDefaultContainerExecutor", "GpuLinuxContainerExecutor"));
    Stream.of(cfg, noRoot.runtimeConfig()).forEach(file -> Io.permit(file, "rw-------"));
    // Only its group may run the real program, and a NodeManager's user would be in it.
    Path program = cfg.resolveSibling("../../bin/container-executor");
    Command.run("chgrp", Users.groupOf(Users.jobUser()), program.toString()).checkedOut();
    try {
      Command doctor = noRoot.yarn("gpu", "doctor");
      assertThat(doctor.out())
          .containsPattern("not checked +allowed runtimes +This user may not read " + cfg)
          .containsPattern("WARN +config.toml +Not checked");
      assertThat(doctor.exitCode()).as(doctor.out()).isZero();
    } finally {
      Io.write(site, original);
      Stream.of(cfg, noRoot.runtimeConfig()).forEach(file -> Io.permit(file, "rw-r--r--"));
    }
  }
}
