package io.yarngpu.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.MoreFiles;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import io.yarngpu.it.Checks;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Daemon;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Fault;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Waiting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.Rule;
import org.junit.Test;

/**
 * Run by dev-support/bin/soak. Each container locks a file for each of its cards, so a double grant
 * is seen by the containers themselves. The first two thirds have the kills; the last is one life
 * of the NodeManager, in which its footprint must stay flat.
 */
public class Soak {
  private static final int CONTAINERS = 3000;
  private static final int KILLS = 20;
  private static final int CONTAINERS_PER_KILL = 100;
  private static final int CONTAINERS_PER_FAULT = 25;
  private static final int CARDS = 8;
  private static final int IN_FLIGHT = 5;
  private static final Duration LIMIT = Duration.ofMinutes(40);

  private final Machine machine = Machine.of(CARDS, Model.A100);
  private final Random random = new Random(1);
  private final Multiset<String> counts = TreeMultiset.create();
  private final List<Job> inFlight = new ArrayList<>();

  @Rule
  public final ClusterRule yarn =
      new ClusterRule(
          new ClusterSpec()
              .node(
                  NodeSpec.of(machine)
                      .linuxExecutor()
                      .cgroupV1()
                      .setGpu("poll-interval", "200ms")
                      .setGpu("clean-polls", 2)
                      // Hadoop's own memory of ended containers would hide ours.
                      .set("yarn.nodemanager.container-metrics.enable", false)
                      .set("yarn.nodemanager.duration-to-track-stopped-containers", 5000)));

  private record Footprint(int threads, int files, long heapKilobytes, long ourObjects) {}

  @Test
  public void noDoubleGrantNoLeakAndAFlatFootprint() throws Exception {
    Stopwatch clock = Stopwatch.createStarted();
    Path locks = Io.openFolder(yarn.cluster().folder().resolve("locks"));
    Footprint early = null;
    App app = yarn.app();
    for (int number = 1; number <= CONTAINERS; number++) {
      assertThat(clock.elapsed()).isLessThan(LIMIT);
      awaitRoom(IN_FLIGHT - 1);
      inFlight.add(
          app.submit(Request.gpus(1 + random.nextInt(2)).retries(1).command(script(locks))));
      if (random.nextInt(10) == 0) {
        releaseOne();
      }
      if (number % CONTAINERS_PER_FAULT == 0) {
        breakACard();
        forgetEndedProcesses();
      }
      if (number % CONTAINERS_PER_KILL == 0 && counts.count("kill -9") < KILLS) {
        yarn.node().daemon().kill();
        reorderCards();
        yarn.node().start();
        counts.add("kill -9");
      }
      if (number == (KILLS + 2) * CONTAINERS_PER_KILL) {
        early = footprintAtRest();
      }
    }
    Footprint late = footprintAtRest();
    System.out.printf(
        "soak: %d containers in %d s, %s%nsoak: %d locked a card, %d found one shared%nsoak: at"
            + " rest, early %s%nsoak: at rest, late %s%n",
        CONTAINERS,
        clock.elapsed().toSeconds(),
        counts,
        Io.read(locks.resolve("ran")).lines().distinct().count(),
        Io.read(locks.resolve("shared")).lines().count(),
        early,
        late);

    assertThat(Io.read(locks.resolve("shared"))).isEmpty();
    assertThat(Io.read(locks.resolve("ran")).lines().distinct().count()).isGreaterThan(2000);
    assertThat(app.submit(Request.gpus(CARDS)).report().uuids()).hasSize(CARDS);
    assertThat(late.ourObjects()).isLessThan(early.ourObjects() + 200);
    assertThat(late.threads()).isLessThan(early.threads() + 10);
    assertThat(late.files()).isLessThan(early.files() + 10);
    assertThat(late.heapKilobytes()).isLessThan(early.heapKilobytes() * 11 / 10);
  }

  /**
   * Some jobs fail and are relaunched, and some leave a process on their cards, which keeps the
   * locks.
   */
  private String script(Path locks) {
    return """
    cd %s; umask 0
    for uuid in ${YARN_GPU_UUIDS//,/ }; do
      exec {lock}>>$uuid
      flock -n $lock || echo $CONTAINER_ID $uuid >>shared
      : >$GPU_PROCESSES/$uuid.$$
    done
    echo $CONTAINER_ID >>ran
    sleep 0.%d
    %s
    """
        .formatted(
            locks,
            1 + random.nextInt(3),
            switch (random.nextInt(10)) {
              case 0 -> "exit 1";
              case 1 ->
                  "setsid bash -c 'for uuid in ${YARN_GPU_UUIDS//,/ }; do :"
                      + " >$GPU_PROCESSES/$uuid.$$; done; echo; exec sleep 0.7' > >(head -1"
                      + " >left.$$) & until [ -s left.$$ ]; do sleep 0.02; done";
              default -> "exit 0";
            });
  }

  private void releaseOne() {
    Job job = inFlight.remove(random.nextInt(inFlight.size()));
    job.release();
    counts.add("released early");
  }

  private void breakACard() {
    machine.cards().forEach(Card::repair);
    machine.card(random.nextInt(CARDS)).fail(Fault.values()[random.nextInt(Fault.values().length)]);
    counts.add("card faults");
  }

  /** Else a process that is given the same pid later would appear on the card. */
  private void forgetEndedProcesses() {
    for (Path claim : Io.list(machine.processFolder())) {
      if (ProcessHandle.of(Long.parseLong(MoreFiles.getFileExtension(claim))).isEmpty()) {
        Io.run(() -> Files.delete(claim));
      }
    }
  }

  private void reorderCards() {
    List<Integer> order = IntStream.range(0, CARDS).boxed().collect(Collectors.toList());
    Collections.shuffle(order, random);
    machine.reorder(Ints.toArray(order));
  }

  private void awaitRoom(int most) {
    Waiting.until(
        () -> {
          inFlight.removeIf(this::isOver);
          return inFlight.size() <= most;
        },
        () -> "one of these to end: " + inFlight);
  }

  private boolean isOver(Job job) {
    if (job.wasRejected()) {
      counts.add("start lost to a kill");
      return true;
    }
    if (job.hasEnded() && job.awaitEnd().getDiagnostics().contains("Cannot grant")) {
      counts.add("refused");
    }
    return job.hasEnded();
  }

  private Footprint footprintAtRest() {
    awaitRoom(0);
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    forgetEndedProcesses();
    machine.cards().forEach(Card::repair);
    Checks.awaitGpus(yarn.cluster(), CARDS);
    // Hadoop keeps an idle launch thread for a minute.
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(65));
    long pid = yarn.node().daemon().pid();
    List<Daemon.Instances> heap = yarn.node().daemon().liveHeap();
    return new Footprint(
        Io.list(Path.of("/proc/" + pid + "/task")).size(),
        Io.list(Path.of("/proc/" + pid + "/fd")).size(),
        heap.stream().mapToLong(Daemon.Instances::bytes).sum() / 1000,
        heap.stream()
            .filter(each -> each.className().contains("io.yarngpu"))
            .mapToLong(Daemon.Instances::count)
            .sum());
  }
}
