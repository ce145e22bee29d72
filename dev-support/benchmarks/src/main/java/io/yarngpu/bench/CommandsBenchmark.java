package io.yarngpu.bench;

import com.google.common.base.Splitter;
import com.google.common.base.Verify;
import com.google.common.collect.Iterables;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Http;
import java.util.List;

/**
 * Each command from a new JVM, and each of a NodeManager's pages, on a node of 8 cards and one of
 * 64.
 */
final class CommandsBenchmark {
  private static final int RUNS = 5;
  private static final int REQUESTS = 300;

  private CommandsBenchmark() {}

  static void run() {
    for (int cards : List.of(8, 64)) {
      try (Cluster cluster =
          new ClusterSpec()
              .node(NodeSpec.of(Machine.of(cards, Model.H100).fullSizeReports()))
              .start()) {
        Node node = cluster.node();
        for (String command :
            List.of(
                "devices",
                "devices --json",
                "drain 0 --reason test",
                "resume 0",
                "doctor",
                "status")) {
          String[] arguments =
              Iterables.toArray(Splitter.on(' ').split("gpu " + command), String.class);
          // doctor and status exit with 1 for what they find, so success is told by their output.
          Figures.alone(
              cards + " cards: yarn gpu " + command + ", ms",
              Figures.medianMillis(
                  RUNS, () -> Verify.verify(!node.yarn(arguments).out().isEmpty(), command)));
        }
        for (String page : List.of("/gpus", "/gpus/api", "/ws/v1/node/resources/yarn.io%2Fgpu")) {
          Figures.alone(
              cards + " cards: GET " + page + ", ms",
              Figures.medianMillis(REQUESTS, () -> Http.page(node.web(page))));
        }
      }
    }
  }
}
