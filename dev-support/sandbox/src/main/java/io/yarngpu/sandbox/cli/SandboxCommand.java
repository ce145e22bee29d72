package io.yarngpu.sandbox.cli;

import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.StandIn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The part of dev-support/bin/sandbox that runs a cluster. */
@CommandLine.Command(name = "sandbox")
public final class SandboxCommand {

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new SandboxCommand())
            .setExecutionExceptionHandler(
                (failure, command, parsed) -> {
                  command.getErr().println(failure.getMessage());
                  return 1;
                })
            .execute(arguments));
  }

  /** What kind of cluster to start. */
  static final class Options {
    private static final int SIMULATED_CARDS = 4;

    @Option(names = "--docker", description = "Run containers in Docker. Needs root.")
    boolean docker;

    @Option(names = "--simulated", description = "Simulate GPUs even if there are real ones.")
    boolean simulated;

    Cluster start() {
      if (!simulated) {
        useRealGpus();
      }
      NodeSpec node = NodeSpec.of(Machine.of(SIMULATED_CARDS, Model.A100));
      ClusterSpec spec = new ClusterSpec().services().node(docker ? node.docker() : node);
      // Someone who watches the cluster's page should see a launch at once.
      spec.setGpu("cluster-view-interval", "2s");
      System.out.printf(
          "Starting YARN%s with %s ...%n",
          docker ? " and Docker" : "",
          StandIn.NVIDIA_SMI.real().isPresent()
              ? "this machine's GPUs"
              : SIMULATED_CARDS + " simulated GPUs");
      return spec.start();
    }

    private void useRealGpus() {
      Optional<Path> nvidiaSmi =
          Command.find("nvidia-smi").filter(smi -> Command.run(smi + "", "-L").exitCode() == 0);
      Optional<Path> runtime = Command.find("nvidia-container-runtime");
      if (nvidiaSmi.isPresent() && (!docker || runtime.isPresent())) {
        StandIn.NVIDIA_SMI.replaceWith(nvidiaSmi.orElseThrow());
        runtime.ifPresent(StandIn.NVIDIA_RUNTIME::replaceWith);
      }
    }
  }

  @CommandLine.Command(name = "demo")
  void demo(@Mixin Options options) {
    try (Cluster cluster = options.start()) {
      new Demo(cluster, options.docker).run();
      System.out.println("Cleaning up ...");
    }
  }

  /** Runs until it is signalled; the cluster cleans up after itself as the JVM exits. */
  @CommandLine.Command(name = "up")
  void up(
      @Mixin Options options, @Option(names = "--state", required = true, hidden = true) Path state)
      throws InterruptedException {
    Cluster cluster = options.start();
    System.out.printf(
        """
        ResourceManager  %s
        NodeManager      %s
        Logs             %s
        Launch a service with
          dev-support/bin/yarn app -launch demo yarn-service-specs/examples/%s
        and end the cluster with
          dev-support/bin/sandbox down
        """,
        cluster.resourceManager().web("/cluster"),
        cluster.node().web("/node"),
        cluster.folder().resolve("logs"),
        Demo.example(options.docker));
    Io.run(() -> Files.createSymbolicLink(state.resolve("conf"), cluster.node().confFolder()));
    Thread.currentThread().join();
  }
}
