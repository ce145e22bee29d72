package io.yarngpu.node;

import static io.yarngpu.allocation.ResourceNames.GPU;
import static io.yarngpu.testing.Fixtures.acquire;
import static io.yarngpu.testing.Fixtures.container;
import static io.yarngpu.testing.Fixtures.demand;
import static io.yarngpu.testing.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.yarngpu.allocation.HandOver;
import io.yarngpu.allocation.Standing;
import io.yarngpu.config.GpuSettings;
import io.yarngpu.discovery.ProcessTable;
import io.yarngpu.health.DrainFolder;
import io.yarngpu.testing.FakeDriver;
import io.yarngpu.testing.Fixtures;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import org.apache.log4j.Appender;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.WriterAppender;
import org.junit.After;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** The poller with a driver in memory and a handmade /proc. */
public class GpuNodeTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private final FakeDriver driver = new FakeDriver(1);
  private GpuNode node;

  @After
  public void stop() {
    node.close();
  }

  @Test
  public void aGrantCostsNoProbeAndAReleaseOneCheapOne() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    assertThat(driver.calls("")).isEqualTo(1);
    node.release(container(1));
    acquire(node.ledger(), 2, demand(GPU, 1));
    assertThat(driver.calls("")).isEqualTo(2);
    assertThat(driver.calls("-q -x -i GPU-0")).isEqualTo(1);
  }

  @Test
  public void onlyTheEndedContainersOwnProcessHoldsTheCardBack() throws Exception {
    driver.runOn(0, 10);
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    environment(11, "AGENT=1");
    environment(12, "CONTAINER_ID=" + container(1));
    driver.runOn(0, 10, 11, 12);
    node.release(container(1));
    awaitCard(
        Standing.State.HAND_OVER,
        "held back: " + container(1) + " has ended but left pid 12 on it");
    driver.runOn(0, 10, 11);
    awaitCard(Standing.State.FREE, null);
  }

  @Test
  public void aFailedHolderBringsAFullPollForward() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));

    node.suspectCards();
    node.release(container(1));

    awaitCard(Standing.State.FREE, null);
    assertThat(driver.calls("-q -x")).isEqualTo(2);
    assertThat(driver.calls("-q -x -i")).isZero();
  }

  @Test
  public void aLostCardListsNoProcessAndIsNotTakenForEmpty() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    driver.describe(0, "<remapped_rows>GPU is lost</remapped_rows>");

    node.release(container(1));

    eventually(
        () ->
            assertThat(node.ledger().books().handOvers())
                .extracting(HandOver::obstacle)
                .containsExactly("it cannot be seen to be empty: it does not answer"));
  }

  @Test
  public void aCardThatFellSickUnderAJobThatSucceededIsNotHandedOn() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    driver.describe(0, FakeDriver.ECC_FAULT);

    node.release(container(1));

    assertThatThrownBy(() -> acquire(node.ledger(), 2, demand(GPU, 1))).hasMessageContaining("ECC");
  }

  @Test
  public void aCardThatVanishesBeforeItsCheckIsNotTakenForEmpty() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    driver.show(ImmutableList.of(1));

    node.release(container(1));

    awaitCard(Standing.State.OUT_OF_SERVICE, "it has vanished from nvidia-smi's report");
    assertThat(node.ledger().books().handOvers()).hasSize(1);
  }

  @Test
  public void aCardThatVanishesWithALeftoverOnItIsNotTakenForEmpty() throws Exception {
    driver.show(ImmutableList.of(0, 1));
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 2));
    environment(12, "CONTAINER_ID=" + container(1));
    driver.runOn(0, 12);
    driver.runOn(1, 12);
    node.release(container(1));
    String leftover = "held back: " + container(1) + " has ended but left pid 12 on it";
    awaitCard(Standing.State.HAND_OVER, leftover);

    // The other card still answers, so nvidia-smi passes over this one without a word.
    driver.show(ImmutableList.of(1));
    awaitCard(
        Standing.State.HAND_OVER, "held back: it cannot be seen to be empty: it does not answer");

    driver.show(ImmutableList.of(0, 1));
    awaitCard(Standing.State.HAND_OVER, leftover);
  }

  @Test
  public void aLeftoverFromBeforeARestartHoldsTheCardBack() throws Exception {
    environment(12, "CONTAINER_ID=" + container(1));
    driver.runOn(0, 12);
    start("1h");
    assertThat(card().state()).isEqualTo(Standing.State.HAND_OVER);
    awaitCard(
        Standing.State.HAND_OVER,
        "held back: " + container(1) + " has ended but left pid 12 on it");
    driver.runOn(0);
    awaitCard(Standing.State.FREE, null);
  }

  @Test
  public void aCardThatCannotBeProbedStaysHeldBack() throws Exception {
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    driver.failWith("it is hung");
    node.release(container(1));
    awaitCard(Standing.State.HAND_OVER, "held back: it cannot be seen to be empty: it is hung");
    driver.failWith(null);
    awaitCard(Standing.State.FREE, null);
  }

  @Test
  public void aFullReportStandsInForACheapProbeThatFails() throws Exception {
    driver.answer("-q -x -i GPU-0", 2, "Invalid combination of input arguments.");
    start("1h");
    acquire(node.ledger(), 1, demand(GPU, 1));
    node.release(container(1));
    awaitCard(Standing.State.FREE, null);
  }

  @Test
  public void aLateDriverIsTakenIntoServiceAndLoggedOncePerChange() throws Exception {
    StringWriter log = new StringWriter();
    Logger logger = Logger.getLogger(GpuNode.class);
    Appender appender = new WriterAppender(new PatternLayout("%m%n"), log);
    logger.addAppender(appender);
    try {
      driver.failWith("not found");
      start("100ms");
      assertThat(node.ledger().books().totals()).containsEntry(GPU, 0L);
      assertThatThrownBy(() -> acquire(node.ledger(), 1, demand(GPU, 1)))
          .hasMessageContaining("not found");
      eventually(() -> assertThat(driver.calls("-q")).isGreaterThan(3));
      driver.failWith(null);
      long before = driver.calls("-q");
      eventually(() -> assertThat(driver.calls("-q")).isGreaterThan(before + 3));
      assertThat(node.ledger().books().totals()).containsEntry(GPU, 1L);
      assertThat(log.toString().split("\n"))
          .containsExactly(
              "The GPU driver: not found",
              "The GPU driver: in order again",
              "Found GPU 0 (Tesla T4) GPU-0");
    } finally {
      logger.removeAppender(appender);
    }
  }

  @Test
  public void aDrainedCardKeepsItsHolderAndReturnsOnResume() throws Exception {
    start("100ms");
    acquire(node.ledger(), 1, demand(GPU, 1));
    DrainFolder drains = new DrainFolder(node.settings().drainDir());
    drains.drain("GPU-0", "fan\nnoise");
    eventually(() -> assertThat(card().offer().outOfService()).isEqualTo("drained: fan noise"));
    assertThat(card().state()).isEqualTo(Standing.State.HELD);
    node.release(container(1));
    assertThat(node.ledger().books().totals()).containsEntry(GPU, 0L);
    drains.resume("GPU-0");
    awaitCard(Standing.State.FREE, null);
  }

  private void start(String pollInterval) {
    GpuSettings settings =
        Fixtures.settings(
            "poll-interval", pollInterval, "drain-dir", folder.getRoot() + "/var/drain");
    node =
        new GpuNode(
            settings,
            ImmutableSet.of(GPU),
            driver,
            new ProcessTable(folder.getRoot().toPath()),
            container -> false);
    node.start(Duration.ofSeconds(30));
  }

  private void environment(int pid, String text) throws IOException {
    Files.write(folder.newFolder("" + pid).toPath().resolve("environ"), text.getBytes(UTF_8));
  }

  private Standing card() {
    return node.ledger().books().standings().get(0);
  }

  private void awaitCard(Standing.State state, String reason) throws InterruptedException {
    eventually(
        () ->
            assertThat(card())
                .extracting(Standing::state, Standing::reason)
                .containsExactly(state, reason));
  }
}
