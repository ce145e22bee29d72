package io.yarngpu.sandbox.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ImmutableList;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import io.yarngpu.sandbox.support.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A cluster's temporary folder, the software installed in it, and the processes started from it.
 */
final class Workspace implements AutoCloseable {
  /** Every process of the cluster inherits this variable, which is how they are found again. */
  static final String MARKER = "YARN_GPU_SANDBOX";

  private final Hadoop hadoop;
  private final Path root;
  private final Path lib;
  private final Path pluginJar;

  Workspace(ClusterSpec spec) {
    hadoop = spec.hadoop;
    Path original = spec.pluginJar.get();
    Path jars = hadoop.lib();
    Path parent =
        Path.of(System.getProperty("yarngpu.workdir", System.getProperty("java.io.tmpdir")));
    root = Io.call(() -> Files.createTempDirectory(parent, "yarn-gpu-").toRealPath());
    Io.permit(root, "rwxr-xr-x");
    lib = Users.jobUserCanRead(jars) ? jars : copy(jars, "hadoop");
    // A copy, so that a build does not change it under the running daemons.
    pluginJar = copy(original, "yarn-gpu-plugin.jar");
  }

  private Path copy(Path source, String name) {
    Path target = root.resolve(name);
    Command.run("cp", "-R", "--no-preserve=mode", source.toString(), target.toString())
        .checkedOut();
    return target;
  }

  Hadoop hadoop() {
    return hadoop;
  }

  Path root() {
    return root;
  }

  Path lib() {
    return lib;
  }

  Path javaHome() {
    return hadoop.javaHome().orElseThrow();
  }

  /** The start of a command line that runs a class of Hadoop or the plugin. */
  List<String> java(Path conf) {
    return ImmutableList.<String>builder()
        .add(javaHome().resolve("bin/java").toString())
        .addAll(hadoop.jvmOptions())
        .add("-Dlog4j.configuration=" + conf.resolve("log4j.properties").toUri())
        .add("-cp", lib + "/*:" + conf + ":" + pluginJar)
        .build();
  }

  /** Tells dev-support/bin/yarn how to run against this cluster, and where {@code gpu} runs. */
  void writeLauncher(Path conf, List<String> onNode) {
    Io.write(
        conf.resolve("launcher.sh"),
        """
        export HADOOP_CONF_DIR=%s
        job_user=%s
        java=(%s %s)
        hadoop_lib=%s
        plugin_jar=%s
        on_node=(%s)
        """
            .formatted(
                Command.quote(conf),
                Command.quote(Users.jobUser()),
                Command.quote(javaHome().resolve("bin/java")),
                words(hadoop.jvmOptions()),
                Command.quote(lib),
                Command.quote(pluginJar),
                words(onNode)));
  }

  private static String words(List<String> words) {
    return String.join(" ", words.stream().map(Command::quote).toList());
  }

  /** Runs dev-support/bin/yarn with a configuration folder of this cluster. */
  Command yarn(Path conf, String... arguments) {
    ProcessBuilder yarn = new ProcessBuilder(Checkout.file("dev-support/bin/yarn").toString());
    yarn.command().addAll(List.of(arguments));
    yarn.environment().put("YARN_GPU_SANDBOX_CONF", conf.toString());
    return Command.run(mark(yarn).directory(root.toFile()));
  }

  ProcessBuilder mark(ProcessBuilder process) {
    process.environment().put(MARKER, root.toString());
    return process;
  }

  /** Containers outlive their NodeManager by design, so they have to be sought out. */
  void killProcesses() {
    Waiting.until(
        () -> {
          List<ProcessHandle> left =
              ProcessHandle.allProcesses()
                  .filter(this::isMarked)
                  .flatMap(process -> Stream.concat(Stream.of(process), process.descendants()))
                  .toList();
          left.forEach(ProcessHandle::destroyForcibly);
          return left.isEmpty();
        },
        () -> "the processes of " + root + " to end");
  }

  private boolean isMarked(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/environ"), ISO_8859_1)
          .contains(MARKER + "=" + root + "\0");
    } catch (IOException goneOrNotOurs) {
      return false;
    }
  }

  @Override
  public void close() {
    // container-executor may still be writing the exit code of a container that was just killed.
    Waiting.until(
        () -> {
          Command.run("chmod", "-R", "u+rwX", root.toString());
          return Command.run("rm", "-rf", "--one-file-system", root.toString()).exitCode() == 0;
        },
        () -> root + " to be deleted");
  }
}
