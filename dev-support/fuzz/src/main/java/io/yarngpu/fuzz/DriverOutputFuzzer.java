package io.yarngpu.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.yarngpu.allocation.Placement;
import io.yarngpu.discovery.Discovery;
import io.yarngpu.discovery.Driver;
import io.yarngpu.discovery.Inventory;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.ProgramOutput;
import io.yarngpu.health.HealthTracker;
import java.util.Collections;

/**
 * Gives the same text as the answer to every question. Anything but a result or a {@link
 * ProbeException} is a finding.
 */
public final class DriverOutputFuzzer {
  /**
   * So that text which is no report still reaches the readers of {@code -L} and {@code topo -m}.
   */
  private static final String TWO_CARDS =
      "<gpu><uuid>GPU-0</uuid><mig_devices><mig_device><index>0</index><gpu_instance_id>1</gpu_instance_id><compute_instance_id>0</compute_instance_id></mig_device></mig_devices></gpu><gpu><uuid>GPU-1</uuid></gpu>";

  private DriverOutputFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws InterruptedException {
    String text = new String(input, UTF_8);
    read(arguments -> ProgramOutput.of(0, text));
    read(arguments -> ProgramOutput.of(0, arguments[0].equals("-q") ? TWO_CARDS : text));
  }

  private static void read(Driver driver) throws InterruptedException {
    Discovery discovery = new Discovery(driver);
    try {
      Inventory inventory = discovery.inventory();
      new HealthTracker(1).observe(inventory);
      new Placement(discovery.topology(inventory)).choose(Collections.singletonList("GPU-0"), 1);
      discovery.describe(Collections.singleton("GPU-0"));
    } catch (ProbeException e) {
      if (!String.valueOf(e.getMessage()).contains("nvidia-smi")) {
        throw new AssertionError("An error that does not say where it comes from", e);
      }
    }
  }
}
