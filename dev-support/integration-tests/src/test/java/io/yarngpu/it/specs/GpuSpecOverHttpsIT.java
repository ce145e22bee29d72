package io.yarngpu.it.specs;

import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.it.Certificate;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.RuleChain;

/** {@code yarn gpuspec} with a certificate that only ssl-client.xml trusts, HA and fair queues. */
public class GpuSpecOverHttpsIT {
  private static final Machine MACHINE = Machine.of(1, Model.T4);
  private static final Certificate CERTIFICATE = new Certificate();
  private static final ClusterRule YARN =
      new ClusterRule(
          CERTIFICATE
              .cluster()
              .services()
              .highAvailability()
              .fairScheduler()
              .node(NodeSpec.of(MACHINE)));

  @ClassRule public static final RuleChain ALL = RuleChain.outerRule(CERTIFICATE).around(YARN);

  @Test
  public void readsTheQueueSubmitsAndShowsTheGrant() {
    Launched launched =
        Launched.of(
            YARN,
            "app.json",
            "{\"id\": \"a\", \"gpus\": 1, \"cmd\": \"report-gpus sleep infinity\"}");

    assertThat(launched.command().err())
        .contains("1 of 1 replicas fit now")
        .doesNotContain("limits were not checked");
    assertThat(launched.command().checkedOut()).contains(MACHINE.card(0).uuid(), "is stable");
  }
}
