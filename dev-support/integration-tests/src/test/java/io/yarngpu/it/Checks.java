package io.yarngpu.it;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.yarngpu.sandbox.app.GpuReport;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.support.Http;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.yarn.api.records.ContainerStatus;

/** Assertions that tests of several topics share. */
public final class Checks {
  private Checks() {}

  public static void awaitTotal(Cluster cluster, Node node, String resource, long total) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(cluster.total(node, resource))
                    .as("%s at the ResourceManager", resource)
                    .isEqualTo(total));
  }

  /** Waits for the GPU count of the cluster's only node. */
  public static void awaitGpus(Cluster cluster, long total) {
    awaitTotal(cluster, cluster.node(), Cluster.GPU, total);
  }

  public static String uuidOf(Job job) {
    return Iterables.getOnlyElement(job.report().uuids());
  }

  /** Asserts that it was granted one card and can open that card's node alone. */
  public static Card onlyCard(Machine machine, GpuReport report) {
    assertThat(report.uuids()).hasSize(1);
    Card card = machine.card(report.uuids().get(0));
    assertThat(report.openNodes()).containsExactly(card.deviceNode());
    return card;
  }

  public static void assertNoGpu(GpuReport report) {
    assertThat(report.uuids()).isEmpty();
    assertThat(report.openNodes()).isEmpty();
  }

  /** The ResourceManager has the request, and leaves it unmet for ten heartbeats of each node. */
  public static void assertWaits(Cluster cluster, Job job) {
    eventually().during(Duration.ofSeconds(1)).until(() -> pendingContainers(cluster) > 0);
    assertThat(job.isWaiting()).as("%s waits", job).isTrue();
  }

  public static int pendingContainers(Cluster cluster) {
    return Http.json(cluster.resourceManager().web("/ws/v1/cluster/metrics"))
        .at("/clusterMetrics/containersPending")
        .asInt();
  }

  public static void assertRefused(Job job, String... phrases) {
    ContainerStatus status = job.awaitEnd();
    assertThat(status.getDiagnostics()).contains(phrases);
    assertThat(status.getExitStatus()).isNotZero();
    assertThat(job.container().reports()).isEmpty();
  }

  public static List<String> logLines(Node node, String text) {
    return node.daemon().log().lines().filter(line -> line.contains(text)).toList();
  }
}
