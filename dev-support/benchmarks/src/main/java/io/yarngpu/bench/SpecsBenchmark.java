package io.yarngpu.bench;

import static java.util.stream.Collectors.joining;

import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** {@code yarn gpuspec} from a new JVM, on generated files of growing size. */
final class SpecsBenchmark {
  private static final int RUNS = 5;

  private record Format(
      String name, String command, String head, String item, String separator, String tail) {}

  private static final List<Format> FORMATS =
      List.of(
          new Format(
              "YARN",
              "check",
              "{\"name\": \"many\", \"version\": \"1\", \"components\": [",
              """
              {"name": "c%d", "number_of_containers": 1, "launch_command": "train", "resource":
                {"cpus": 1, "memory": "1024", "additional": {"yarn.io/gpu": {"value": 1}}}}
              """,
              ",",
              "]}"),
          new Format(
              "Compose",
              "convert",
              "services:\n",
              """
                c%d:
                  image: pytorch/pytorch
                  entrypoint: [python, train.py]
                  deploy: {resources: {reservations: {devices: [{capabilities: [gpu], count: 1}]}}}
              """,
              "",
              ""),
          new Format(
              "Marathon",
              "convert",
              "{\"id\": \"many\", \"apps\": [",
              "{\"id\": \"c%d\", \"cmd\": \"train\", \"cpus\": 1, \"mem\": 1024, \"gpus\": 1}",
              ",",
              "]}"),
          new Format(
              "Kubernetes",
              "convert",
              "",
              """
              apiVersion: v1
              kind: Pod
              metadata: {name: c%d}
              spec:
                containers:
                  - {name: main, image: pytorch/pytorch, command: [python, train.py], resources: {limits: {nvidia.com/gpu: 1}}}
              """,
              "---\n",
              ""));

  private SpecsBenchmark() {}

  static void run() throws IOException {
    String yarn = Checkout.file("dev-support/bin/yarn").toString();
    try (Scratch scratch = Scratch.create()) {
      for (Format format : FORMATS) {
        for (int size : List.of(1, 100, 1000)) {
          Path file =
              Io.write(
                  scratch.folder().resolve("many"),
                  IntStream.range(0, size)
                      .mapToObj(number -> format.item().formatted(number))
                      .collect(joining(format.separator(), format.head(), format.tail())));
          Figures.alone(
              format.command() + " " + format.name() + ", " + size + " components, ms",
              Figures.medianMillis(
                  RUNS,
                  () ->
                      Command.run(yarn, "gpuspec", format.command(), file.toString())
                          .checkedOut()));
        }
      }
    }
  }
}
