package io.yarngpu.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.yarngpu.web.ApiClient;
import io.yarngpu.web.WebAddresses;
import io.yarngpu.web.Words;
import io.yarngpu.web.cluster.NodeFilter;
import io.yarngpu.web.cluster.NodeOrder;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code yarn gpu status}. */
@Command(
    name = "status",
    description = "Shows the cluster's GPUs, as the ResourceManager's /gpus does.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class StatusCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--rm",
      paramLabel = "URL",
      description = "The ResourceManager's web address. Default: as in yarn-site.xml.")
  @Nullable
  private String resourceManager;

  @Option(
      names = "--find",
      paramLabel = "TEXT",
      description =
          "Only what has this in a node's name, a user, an application, a model or a UUID.")
  private String find = "";

  @Option(
      names = "--model",
      paramLabel = "MODEL",
      description = "Only cards of this model, written as under Totals.")
  private String model = "";

  @Option(
      names = "--show",
      paramLabel = "WHICH",
      description = "Only the nodes with free, held, idle or sick cards, or the warned ones.")
  private NodeFilter show = NodeFilter.ALL;

  @Option(
      names = "--sort",
      paramLabel = "ORDER",
      description = "Order the nodes by name (the default), trouble, free or load.")
  private NodeOrder sort = NodeOrder.NAME;

  @Override
  public Integer call() throws IOException {
    if (resourceManager != null && !resourceManager.matches("https?://[^/].*")) {
      throw new ParameterException(
          spec.commandLine(), "--rm takes an address such as http://rm.example.com:8088");
    }
    Configuration conf = new YarnConfiguration();
    UserGroupInformation.setConfiguration(conf);
    JsonNode cluster =
        readFirst(
            conf,
            resourceManager == null
                ? WebAddresses.resourceManagers(conf)
                : ImmutableList.of(CharMatcher.is('/').trimTrailingFrom(resourceManager)));

    if (json) {
      spec.commandLine().getOut().println(cluster.toPrettyString());
    } else {
      new StatusText(cluster, spec.commandLine().getOut()).print();
    }
    return hasProblem(cluster) ? GpuCommand.PROBLEM_FOUND : GpuCommand.FINE;
  }

  /** Judges the whole fleet, whatever part of it is shown. */
  private static boolean hasProblem(JsonNode cluster) {
    return cluster.path("stale").asBoolean()
        || Stream.of("sick", "staleNodes", "unplaceable")
            .anyMatch(figure -> cluster.path("summary").path(figure).asLong() > 0);
  }

  /** Under HA only the active ResourceManager answers. */
  private JsonNode readFirst(Configuration conf, List<String> addresses) throws IOException {
    Map<String, String> query =
        ImmutableMap.of(
            "find", find, "model", model, "show", Words.of(show), "sort", Words.of(sort));
    StringBuilder failures = new StringBuilder();
    for (String address : addresses) {
      try (ApiClient client = ApiClient.ofCluster(conf, address.startsWith("https:"))) {
        JsonNode reply = client.read(address, query);
        if (reply.has("models")) {
          return reply;
        }
        failures.append(address).append(": it is not a ResourceManager.\n");
      } catch (IOException e) {
        failures.append(address).append(": ").append(ApiClient.explain(e)).append(".\n");
      }
    }
    throw new IOException(
        failures
            + "The ResourceManager must be running, and its "
            + YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS
            + " must list io.yarngpu.web.ResourceManagerPage.");
  }
}
