package io.yarngpu.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.yarngpu.testing.FakeDriver;
import org.junit.Test;

/** Which questions the driver is asked, and how their answers are joined. */
public class DiscoveryTest {
  private static final String LOST =
      "Unable to determine the device handle for GPU0000:01:00.0: Unknown Error";

  private final FakeDriver driver = new FakeDriver(3);
  private final Discovery discovery = new Discovery(driver);

  @Test
  public void cardsAreAskedSinglyWhenALostOneSilencesTheReport() throws Exception {
    driver.answer("-q -x", 255, LOST);
    driver.answer("-q -x -i 0", 0, FakeDriver.cardXml(0, ""));
    driver.answer("-q -x -i 1", 15, LOST);
    driver.answer("-q -x -i 2", 0, FakeDriver.cardXml(2, ""));
    Inventory inventory = discovery.inventory();
    assertThat(inventory.cards())
        .extracting(Card::index, Card::uuid)
        .containsExactly(tuple(0, "GPU-0"), tuple(2, "GPU-2"));
    assertThat(inventory.problems())
        .containsExactly("nvidia-smi cannot reach the GPU at 0000:01:00.0.");
  }

  @Test
  public void aBadExitCodeDoesNotDiscardGoodCards() throws Exception {
    driver.answer("-q -x", 14, FakeDriver.cardXml(0, ""));
    assertThat(discovery.inventory().cards()).hasSize(1);
  }

  @Test
  public void migIsListedOncePerLayout() throws Exception {
    for (int layout = 1; layout <= 2; layout++) {
      driver.describe(
          1,
          "<mig_devices><mig_device><index>0</index><gpu_instance_id>"
              + layout
              + "</gpu_instance_id><compute_instance_id>0</compute_instance_id></mig_device></mig_devices>");
      driver.answer(
          "-L",
          0,
          "GPU 0: T4 (UUID: GPU-0)\n"
              + "GPU 1: A100 (UUID: GPU-1)\n"
              + "  MIG 1g.10gb+me  Device  0: (UUID: MIG-"
              + layout
              + ")\n");
      discovery.inventory();
      assertThat(discovery.inventory().cards().get(1).instances())
          .extracting(MigInstance::uuid, MigInstance::profile)
          .containsExactly(tuple("MIG-" + layout, "1g.10gb+me"));
      assertThat(driver.calls("-L")).isEqualTo(layout);
    }
  }

  @Test
  public void topologyIsReadWhenTheCardsChangeAndMayFail() throws Exception {
    assertThat(discovery.topology(discovery.inventory())).isEqualTo(Topology.UNKNOWN);
    driver.show(ImmutableList.of(0, 2));
    driver.answer(
        "topo -m",
        0,
        "\t\u001b[4mGPU0\tGPU2\tNIC0\tCPU Affinity\u001b[0m\n"
            + "GPU0\t X \tNV18\tSYS\t0-3\n"
            + "GPU2\tNV18\t X \tSYS\t\n"
            + "NIC0\tSYS\tSYS\t X \n\n"
            + "Legend:\n"
            + "  X = Self\n");
    discovery.topology(discovery.inventory());
    assertThat(discovery.topology(discovery.inventory()).links().row("GPU-0"))
        .containsExactly(entry("GPU-2", "NV18"));
    assertThat(driver.calls("topo")).isEqualTo(2);
  }

  @Test
  public void theCheapProbeDescribesOnlyTheCardsAskedFor() throws Exception {
    driver.runOn(1, 42);

    assertThat(discovery.describe(ImmutableSet.of("GPU-1", "GPU-7")))
        .singleElement()
        .extracting(Card::processes)
        .isEqualTo(ImmutableList.of(GpuProcess.of(42, null, null)));
    assertThatThrownBy(() -> discovery.describe(ImmutableSet.of("GPU-7")))
        .hasMessageContaining("No devices were found");
  }
}
