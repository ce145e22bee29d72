package io.yarngpu.cli;

import io.yarngpu.config.CardSelector;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.Uuids;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code yarn gpu resume}. */
@Command(name = "resume", description = "Returns a drained card of this node to service.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ResumeCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private NodeOptions node;

  @Parameters(
      paramLabel = "CARD",
      converter = NodeOptions.CardConverter.class,
      description = "The card's UUID or index.")
  private CardSelector card;

  @Override
  public Integer call() throws ProbeException, InterruptedException, IOException {
    // A card that was taken out of the machine can still be resumed by its UUID.
    String uuid =
        Uuids.isCard(card.text()) && Files.exists(node.drainDir().resolve(card.text()))
            ? card.text()
            : node.uuidOf(card);
    boolean wasDrained;
    try {
      wasDrained = node.drainFolder().resume(uuid);
    } catch (IOException e) {
      throw node.cannot("resume " + uuid, e);
    }
    spec.commandLine()
        .getOut()
        .println(
            wasDrained
                ? "Resumed "
                    + uuid
                    + ". The NodeManager grants it from its next poll, if it is healthy."
                : uuid + " was not drained.");
    return GpuCommand.FINE;
  }
}
