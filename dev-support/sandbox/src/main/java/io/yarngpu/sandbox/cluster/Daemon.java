package io.yarngpu.sandbox.cluster;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Waiting;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import javax.annotation.Nullable;

/** A server process that can be ended and started again, with one log for all its runs. */
public final class Daemon {
  private static final int LOG_TAIL_CHARS = 6000;
  private static final Pattern HISTOGRAM_ROW =
      Pattern.compile("(?m)^ *\\d+: +(\\d+) +(\\d+) +(\\S+)");

  private final Workspace workspace;
  private final Path log;
  private @Nullable Process process;
  private int logStart;

  Daemon(Workspace workspace, String name) {
    this.workspace = workspace;
    this.log = Io.folder(workspace.root().resolve("logs")).resolve(name + ".log");
  }

  void start(List<String> command) {
    checkState(!isRunning(), "%s is running already", this);
    logStart = log().length();
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(workspace.root().toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    // The caller's settings for another Hadoop or Docker must not reach this one.
    builder.environment().keySet().removeIf(key -> key.matches("(HADOOP|YARN|DOCKER)_.*"));
    process = Io.call(workspace.mark(builder)::start);
  }

  public boolean isRunning() {
    return process != null && process.isAlive();
  }

  public long pid() {
    return requireNonNull(process, "Not started yet").pid();
  }

  public String log() {
    return Io.read(log);
  }

  /** Waits until the current run has logged the text. */
  public void awaitLog(String text) {
    await("log '" + text + "'", () -> log().indexOf(text, logStart) >= 0);
  }

  /** Waits for a condition, but not for a daemon that has died. */
  void await(String what, Callable<Boolean> condition) {
    Waiting.until(
        () -> {
          checkState(isRunning(), "%s ended before it could %s:\n%s", this, what, logTail());
          return condition.call();
        },
        () -> this + " to " + what + ":\n" + logTail());
  }

  private String logTail() {
    String text = log();
    return text.substring(Math.max(0, text.length() - LOG_TAIL_CHARS));
  }

  /** The live objects of one class. */
  public record Instances(String className, long count, long bytes) {}

  /** What is left on its heap after a full collection. */
  public List<Instances> liveHeap() {
    String jcmd = System.getProperty("java.home") + "/bin/jcmd";
    return HISTOGRAM_ROW
        .matcher(Command.run(jcmd, Long.toString(pid()), "GC.class_histogram").checkedOut())
        .results()
        .map(
            row ->
                new Instances(
                    row.group(3), Long.parseLong(row.group(1)), Long.parseLong(row.group(2))))
        .toList();
  }

  /** Sends SIGKILL and waits. */
  public void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  /** Sends SIGTERM and waits. */
  public void stop() {
    if (process != null) {
      process.destroy();
      Waiting.until(() -> !isRunning(), () -> this + " to stop:\n" + logTail());
    }
  }

  @Override
  public String toString() {
    return log.toString().replaceAll(".*/|\\.log$", "");
  }
}
