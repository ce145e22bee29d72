package io.yarngpu.sandbox;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.sandbox.machine.Fault;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import java.util.List;
import org.apache.hadoop.yarn.server.nodemanager.webapp.dao.gpu.GpuDeviceInformationParser;
import org.apache.hadoop.yarn.server.nodemanager.webapp.dao.gpu.PerGpuDeviceInformation;
import org.junit.Before;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The stand-in for nvidia-smi follows its machine. */
public class NvidiaSmiStandInTest {

  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final Machine machine = Machine.of(Model.T4, Model.A100, Model.H100);

  @Before
  public void install() {
    machine.installAt(folder.getRoot().toPath());
  }

  private ProcessBuilder nvidiaSmi(String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(machine.nvidiaSmi().toString());
    builder.command().addAll(List.of(arguments));
    return builder;
  }

  private String output(String... arguments) {
    return Command.run(nvidiaSmi(arguments)).checkedOut();
  }

  @Test
  public void hadoopsParserReadsTheReport() throws Exception {
    machine.minors(2, 0, 1).reorder(2, 1, 0).fullSizeReports();
    machine.card(1).fail(Fault.VANISHED);

    List<PerGpuDeviceInformation> cards =
        new GpuDeviceInformationParser().parseXml(output("-q", "-x")).getGpus();

    assertThat(cards).extracting(PerGpuDeviceInformation::getMinorNumber).containsExactly(1, 2);
    assertThat(cards.get(0).getUuid()).isEqualTo(machine.card(2).uuid());
    assertThat(machine.starts()).containsExactly("-q -x");
  }

  @Test
  public void listAndTopologyFollowTheOrderOfTheCards() {
    machine.reorder(2, 0, 1);
    machine.card(1).setMigLayout("3g.40gb");

    assertThat(output("-L"))
        .endsWith(
            "GPU 2: NVIDIA A100-SXM4-80GB (UUID: %s)\n  MIG 3g.40gb     Device  0: (UUID: %s)\n"
                .formatted(machine.card(1).uuid(), machine.card(1).migInstances().get(0).uuid()));
    assertThat(output("topo", "-m")).contains("\nGPU1\tNODE\t X \tNV4\t");
  }

  @Test
  public void processIsListedWhileItLives() throws Exception {
    Process process = new ProcessBuilder("sleep", "60").start();
    machine.card(1).addProcess(process.pid());
    String whileAlive = output("-q", "-x");
    process.destroyForcibly().waitFor();

    assertThat(whileAlive).containsOnlyOnce("<pid>" + process.pid() + "</pid>");
    assertThat(output("-q", "-x")).doesNotContain("<pid>");
  }

  @Test
  public void aListOfIdsPassesOverThoseThatAreMissingUnlessAllAre() {
    machine.card(0).fail(Fault.VANISHED);
    String gone = machine.card(0).uuid();

    assertThat(output("-q", "-x", "-i", gone + "," + machine.card(2).uuid()))
        .containsOnlyOnce("<uuid>")
        .contains(machine.card(2).uuid());
    assertThat(output("-q", "-x", "-i", "0"))
        .containsOnlyOnce("<uuid>")
        .contains(machine.card(1).uuid());
    assertThat(Command.run(nvidiaSmi("-q", "-x", "-i", gone)).exitCode()).isEqualTo(6);
  }

  @Test
  public void driverFailsDisappearsAndComesBack() {
    machine.failDriver(9, "It's not loaded");
    Command failed = Command.run(nvidiaSmi("-L"));
    assertThat(failed.exitCode()).isEqualTo(9);
    assertThat(failed.out()).isEqualTo("It's not loaded\n");

    machine.removeDriver();
    assertThat(machine.nvidiaSmi()).doesNotExist();

    machine.repairDriver();
    assertThat(output()).contains("Tesla T4");
  }

  @Test
  public void hungDriverIgnoresTermAndItsChildOutlivesIt() throws Exception {
    machine.hangDriver();
    Process probe = nvidiaSmi("-q", "-x").start();
    eventually().until(() -> probe.children().count() >= 2);
    List<ProcessHandle> children = probe.children().toList();

    probe.toHandle().destroy();
    assertThat(probe.waitFor(300, MILLISECONDS)).isFalse();
    probe.toHandle().destroyForcibly();
    probe.waitFor();
    assertThat(children).anyMatch(ProcessHandle::isAlive);

    machine.repairDriver();
    eventually().until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
  }
}
