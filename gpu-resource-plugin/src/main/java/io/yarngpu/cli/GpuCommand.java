package io.yarngpu.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code yarn gpu}: the operator's command. */
@Command(
    name = "yarn gpu",
    description = "Shows and looks after YARN's GPUs.",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = GpuCommand.Version.class,
    subcommands = {
      DevicesCommand.class,
      DoctorCommand.class,
      StatusCommand.class,
      DrainCommand.class,
      ResumeCommand.class
    })
public final class GpuCommand {
  static final int FINE = 0;
  static final int PROBLEM_FOUND = 1;

  private GpuCommand() {}

  public static void main(String[] arguments) {
    // JSON is UTF-8 whatever the locale.
    System.exit(
        commandLine()
            .setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true))
            .execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new GpuCommand())
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              command
                  .getErr()
                  .println(
                      failure.getMessage() == null ? failure.toString() : failure.getMessage());
              return PROBLEM_FOUND;
            });
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"yarn-gpu " + GpuCommand.class.getPackage().getImplementationVersion()};
    }
  }
}
