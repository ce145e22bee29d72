package io.yarngpu.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.yarngpu.config.GpuSettings;
import io.yarngpu.discovery.Discovery;
import io.yarngpu.discovery.Inventory;
import io.yarngpu.discovery.NvidiaSmi;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.Topology;
import io.yarngpu.doctor.Doctor;
import io.yarngpu.doctor.Finding;
import io.yarngpu.doctor.LiveChecks;
import io.yarngpu.doctor.Patient;
import io.yarngpu.health.CardHealth;
import io.yarngpu.health.HealthTracker;
import io.yarngpu.node.Survey;
import io.yarngpu.web.ApiClient;
import io.yarngpu.web.WebAddresses;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code yarn gpu doctor}. */
@Command(
    name = "doctor",
    description = "Checks this node's whole GPU setup. Run it as the NodeManager's user.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class DoctorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--executor-cfg",
      paramLabel = "FILE",
      description = "container-executor.cfg. Default: beside container-executor, or in the conf.")
  @Nullable
  private Path executorConfig;

  @Override
  public Integer call() throws InterruptedException {
    Configuration conf = new YarnConfiguration();
    UserGroupInformation.setConfiguration(conf);
    List<Finding> findings =
        new ArrayList<>(
            Doctor.examine(
                probe(conf).executorConfig(Optional.ofNullable(executorConfig)).build()));
    findings.add(askNodeManager(conf));

    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      ObjectNode root = JsonNodeFactory.instance.objectNode();
      root.putArray("checks").addAll(Lists.transform(findings, Finding::toJson));
      out.println(root.toPrettyString());
    } else {
      Table table = new Table("RESULT", "CHECK", "FINDING");
      findings.forEach(each -> table.add(label(each.status()), each.check(), each.message()));
      table.print(out);
    }
    return findings.stream().anyMatch(each -> each.status() == Finding.Status.FAIL)
        ? GpuCommand.PROBLEM_FOUND
        : GpuCommand.FINE;
  }

  /** One probe, judged as the NodeManager would judge it. */
  private static Patient.Builder probe(Configuration conf) throws InterruptedException {
    GpuSettings settings = Patient.settingsOrDefaults(conf);
    try {
      Inventory inventory =
          new Discovery(new NvidiaSmi(settings.nvidiaSmiPath(), settings.discoveryTimeout()))
              .inventory();
      HealthTracker health = new HealthTracker(settings.cleanPolls());
      health.observe(inventory);
      return Patient.builder(
          conf,
          survey(inventory.driverVersion(), health.cards(ImmutableMap.of()), inventory.problems()));
    } catch (ProbeException e) {
      return Patient.builder(conf, survey(null, ImmutableList.of(), ImmutableList.of()))
          .driverProblem(e.getMessage());
    }
  }

  private static Survey survey(
      @Nullable String version, List<CardHealth> cards, List<String> problems) {
    return Survey.answered(version, cards, Topology.UNKNOWN, problems, Duration.ZERO);
  }

  private static Finding askNodeManager(Configuration conf) {
    String address = WebAddresses.nodeManager(conf);
    try (ApiClient client = ApiClient.ofNodes(conf)) {
      return LiveChecks.of(client.readBrief(address));
    } catch (IOException e) {
      return LiveChecks.unreachable(address, ApiClient.explain(e));
    }
  }

  /** What needs attention stands out in capitals. */
  private static String label(Finding.Status status) {
    return status == Finding.Status.OK
        ? "ok"
        : status == Finding.Status.NOT_CHECKED ? "not checked" : status.name();
  }
}
