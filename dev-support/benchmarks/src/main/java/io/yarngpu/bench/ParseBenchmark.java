package io.yarngpu.bench;

import static java.util.Objects.requireNonNull;

import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.ReportReader;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import javax.annotation.Nullable;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.nodemanager.webapp.dao.gpu.GpuDeviceInformationParser;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** From the text of a report to its cards, as each NodeManager plugin does it. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class ParseBenchmark {
  @Param("")
  public String file = "";

  private String report = "";

  static void run(@Nullable Path given) throws Exception {
    try (Scratch scratch = Scratch.create()) {
      Path file =
          given != null
              ? given
              : Io.write(
                  scratch.folder().resolve("report.xml"),
                  Command.run(
                          Machine.of(8, Model.H100)
                              .fullSizeReports()
                              .installAt(scratch.folder())
                              .nvidiaSmi()
                              .toString(),
                          "-q",
                          "-x")
                      .checkedOut());
      RunResult ours = measure("ours", file);
      RunResult hadoop = measure("hadoop", file);
      Figures.cost(
          "parse a report of " + Files.size(file) / 1000 + " kB, ms",
          ours.getPrimaryResult().getScore(),
          hadoop.getPrimaryResult().getScore());
      Figures.cost("allocated, kB", allocatedKilobytes(ours), allocatedKilobytes(hadoop));
    }
  }

  private static RunResult measure(String method, Path file) throws Exception {
    return new Runner(
            new OptionsBuilder()
                .include("ParseBenchmark." + method)
                .param("file", file.toString())
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle();
  }

  private static double allocatedKilobytes(RunResult result) {
    return requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore() / 1000;
  }

  @Setup
  public void load() {
    report = Io.read(Path.of(file));
  }

  @Benchmark
  public Object ours() throws ProbeException {
    return ReportReader.read(report);
  }

  /** Hadoop makes a new parser for each report. */
  @Benchmark
  public Object hadoop() throws YarnException {
    return new GpuDeviceInformationParser().parseXml(report);
  }
}
