package io.yarngpu.specs.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSet;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.yarngpu.specs.document.JsonText;
import io.yarngpu.specs.document.Node;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.AppAdminClient;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** Submits a service, and follows it until it is stable or done. */
public final class Launch {
  private static final long POLL_MILLIS = 1_000;
  private static final long STATUS_WAIT_MILLIS = 5_000;

  private final Cluster cluster;
  private final Node spec;
  private final String name;
  private final PrintWriter out;
  private final AppAdminClient client;

  /** A status call can hang for minutes on an application master that has just exited. */
  private final ExecutorService statusCalls =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("service-status-%d").build());

  public Launch(Cluster cluster, Node spec, PrintWriter out) {
    this.cluster = cluster;
    // A spec saved from "yarn app -status" may say STOPPED, which would store it and run nothing.
    this.spec = spec.with("state", Node.absent(spec.at()));
    this.name = spec.get("name").text();
    this.out = out;
    try {
      this.client = AppAdminClient.createAppAdminClient(AppAdminClient.DEFAULT_TYPE, cluster.conf);
    } catch (RuntimeException e) {
      throw new ClusterException(
          "Hadoop's service client (hadoop-yarn-services-api) cannot be loaded", e);
    }
  }

  /** Returns whether the service became stable or succeeded within the time, if one is given. */
  public boolean run(OptionalLong timeoutSeconds) {
    try {
      submit();
      ApplicationId id = application();
      out.println("Submitted " + name + " as " + id + ".");
      return follow(id, timeoutSeconds);
    } catch (IOException | YarnException e) {
      throw new ClusterException(
          "lost track of " + name + "; see \"yarn app -status " + name + "\"", e);
    } finally {
      statusCalls.shutdownNow();
      client.stop();
    }
  }

  private void submit() throws IOException, YarnException {
    if (PlacementScopes.occurIn(spec)) {
      cluster.web.post("/app/v1/services", JsonText.of(PlacementScopes.forServer(spec)));
      return;
    }
    // Readable by its owner only, since the spec may hold secrets.
    Path file = Files.createTempFile("gpuspec-", ".json");
    try {
      Files.write(file, JsonText.of(spec).getBytes(UTF_8));
      if (client.actionLaunch(file.toString(), name, null, null) != 0) {
        String reason = cluster.log.lastError();
        throw new ClusterException(
            "the service was not launched: "
                + reason
                + (reason.contains("already")
                    ? "\n"
                        + "    fix: pass another --name, or remove the old one with \"yarn app"
                        + " -destroy "
                        + name
                        + "\""
                    : ""));
      }
    } finally {
      Files.delete(file);
    }
  }

  /** Hadoop's client only logs the id, so look for this user's newest service of that name. */
  private ApplicationId application() throws IOException, YarnException {
    String user = UserGroupInformation.getCurrentUser().getShortUserName();
    return cluster
        .yarn
        .getApplications(
            ImmutableSet.of(AppAdminClient.DEFAULT_TYPE),
            EnumSet.allOf(YarnApplicationState.class),
            ImmutableSet.of("name: " + name))
        .stream()
        .filter(report -> report.getUser().equals(user))
        .map(ApplicationReport::getApplicationId)
        .max(Comparator.naturalOrder())
        .orElseThrow(
            () ->
                new ClusterException(
                    name
                        + " was accepted, but is not listed under the user "
                        + user
                        + "; see \"yarn app -list\""));
  }

  private boolean follow(ApplicationId id, OptionalLong timeoutSeconds)
      throws IOException, YarnException {
    Stopwatch waited = Stopwatch.createStarted();
    Progress progress = new Progress(new LiveContainers(cluster), out);
    String toRemove = "To remove it: yarn app -destroy " + name;
    Progress.Stage stage;
    while ((stage = look(id, progress)) == Progress.Stage.STARTING) {
      if (timeoutSeconds.isPresent()
          && waited.elapsed(TimeUnit.SECONDS) >= timeoutSeconds.getAsLong()) {
        out.println(
            name
                + " is not ready after "
                + timeoutSeconds.getAsLong()
                + " s, and is left running. "
                + toRemove);
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(POLL_MILLIS, TimeUnit.MILLISECONDS);
    }
    out.println(name + " " + stage.phrase + ". " + toRemove);
    out.println("Its output: yarn logs -applicationId " + id);
    return stage != Progress.Stage.FAILED;
  }

  private Progress.Stage look(ApplicationId id, Progress progress)
      throws IOException, YarnException {
    ApplicationReport report = cluster.yarn.getApplicationReport(id);
    String diagnostics = Strings.nullToEmpty(report.getDiagnostics()).trim();
    if (report.getFinalApplicationStatus() == FinalApplicationStatus.SUCCEEDED) {
      return Progress.Stage.SUCCEEDED;
    }
    if (report.getFinalApplicationStatus() != FinalApplicationStatus.UNDEFINED) {
      progress.showFailures();
      out.println(
          "application master: "
              + Ascii.toLowerCase(report.getFinalApplicationStatus().name())
              + ". "
              + diagnostics);
      return Progress.Stage.FAILED;
    }
    if (report.getYarnApplicationState() != YarnApplicationState.RUNNING) {
      progress.masterPending(diagnostics);
      return Progress.Stage.STARTING;
    }
    return status()
        .map(status -> progress.update(status, Suppliers.memoize(() -> cluster.state(spec))))
        .orElse(Progress.Stage.STARTING);
  }

  private Optional<Node> status() {
    try {
      Future<String> reply = statusCalls.submit(() -> client.getStatusString(name));
      return WebClient.parse(
          Strings.nullToEmpty(
              Uninterruptibles.getUninterruptibly(
                  reply, STATUS_WAIT_MILLIS, TimeUnit.MILLISECONDS)));
    } catch (ExecutionException | TimeoutException askAgainNextTime) {
      return Optional.empty();
    }
  }
}
