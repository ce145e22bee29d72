package io.yarngpu.sandbox.support;

import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder. */
public record Scratch(Path folder) implements AutoCloseable {
  public static Scratch create() {
    return new Scratch(Io.call(() -> Files.createTempDirectory("yarn-gpu-")));
  }

  @Override
  public void close() {
    // A process that was just killed may still be writing.
    Waiting.until(
        () -> Command.run("rm", "-rf", folder.toString()).exitCode() == 0,
        () -> folder + " to be deleted");
  }
}
