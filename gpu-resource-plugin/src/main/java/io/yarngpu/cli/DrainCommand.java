package io.yarngpu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.yarngpu.config.CardSelector;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.Uuids;
import io.yarngpu.health.DrainFolder;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code yarn gpu drain}. */
@Command(name = "drain", description = "Stops granting one card of this node. Its holder runs on.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DrainCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private NodeOptions node;

  @Parameters(
      paramLabel = "CARD",
      converter = NodeOptions.CardConverter.class,
      description = "The card's UUID or index.")
  private CardSelector card;

  @Option(
      names = "--reason",
      required = true,
      paramLabel = "TEXT",
      description = "Shown wherever the card is.")
  private String reason;

  @Option(
      names = "--force",
      description = "Take the UUID as it is, for a card that nvidia-smi no longer shows.")
  private boolean force;

  @Override
  public Integer call() throws ProbeException, InterruptedException, IOException {
    if (reason.getBytes(UTF_8).length > DrainFolder.MAX_REASON_BYTES) {
      throw new CommandLine.ParameterException(
          spec.commandLine(),
          "The reason is longer than " + DrainFolder.MAX_REASON_BYTES + " bytes.");
    }
    String uuid = force && Uuids.isCard(card.text()) ? card.text() : node.uuidOf(card);
    try {
      node.drainFolder().drain(uuid, reason);
    } catch (IOException e) {
      throw node.cannot("drain " + uuid, e);
    }
    spec.commandLine()
        .getOut()
        .println("Drained " + uuid + ". The NodeManager stops granting it at its next poll.");
    return GpuCommand.FINE;
  }
}
