package io.yarngpu.nodemanager;

import com.google.common.collect.ImmutableList;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.yarngpu.allocation.Holder;
import io.yarngpu.doctor.Finding;
import io.yarngpu.doctor.StartUpChecks;
import io.yarngpu.isolation.FenceChoice;
import io.yarngpu.isolation.PlainContainers;
import io.yarngpu.metrics.GpuMetrics;
import io.yarngpu.node.GpuNode;
import io.yarngpu.node.NodeObserver;
import io.yarngpu.node.Survey;
import io.yarngpu.usage.History;
import io.yarngpu.usage.NodeWatch;
import io.yarngpu.usage.Summaries;
import io.yarngpu.usage.SummaryFile;
import io.yarngpu.web.Mount;
import io.yarngpu.web.node.NodeSite;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wires the page, the metrics, the summaries and the start-up checks into a NodeManager. They only
 * watch, so a failure of one is logged and stops nothing.
 */
final class Observatory implements NodeWatch, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Observatory.class);

  private final Context context;
  private final GpuNode node;
  private final ContainerFacts facts;
  private final PlainContainers plain;
  private final Launches launches;
  private final TotalsSync totalsSync;
  private final boolean hasContainerExecutor;
  private final History history = new History(Instant::now);
  private final GpuMetrics metrics;
  private final StartUpChecks checks;

  /** It grows, because a job can stall the command that writes its own summary. */
  private final ExecutorService background =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("yarn-gpu-watch-%d").setDaemon(true).build());

  private final Executor afterPolls = MoreExecutors.newSequentialExecutor(background);

  Observatory(
      Context context,
      GpuNode node,
      ContainerFacts facts,
      PlainContainers plain,
      Launches launches,
      TotalsSync totalsSync,
      boolean hasContainerExecutor) {
    this.context = context;
    this.node = node;
    this.facts = facts;
    this.plain = plain;
    this.launches = launches;
    this.totalsSync = totalsSync;
    this.hasContainerExecutor = hasContainerExecutor;
    this.checks = new StartUpChecks(context.getConf());
    this.metrics =
        new GpuMetrics(
            DefaultMetricsSystem.instance(),
            this,
            !context.getConf().getBoolean("yarn.webapp.filter-entity-list-by-user", false));
  }

  /** Comes before the first poll, and before the web server is built. */
  void install() {
    Summaries summaries = new Summaries(node, Instant::now);
    afterEachPoll("history", history::polled);
    afterEachPoll("summaries", summaries::polled);
    new SummaryTrigger(
            context,
            node.ledger(),
            summaries,
            holder -> hasContainerExecutor ? new AsJobUser(context, holder) : SummaryFile.DIRECTLY,
            background)
        .listenTo(context);
    guarded("page", this::schedulePage);
  }

  private void schedulePage() {
    Configuration conf = context.getConf();
    NodeSite site =
        new NodeSite(this, new NodeAcls(context), () -> String.valueOf(context.getNodeId()), conf);
    // The NodeManager would add this one itself, but after ours.
    Mount.append(conf, AuthenticationFilterInitializer.class);
    Mount.schedule(conf, site);
  }

  /** Comes after the fence has been chosen. */
  void start() {
    Runnable refresh =
        () ->
            afterPolls.execute(
                () -> {
                  guarded("metrics", metrics::register);
                  guarded("checks", () -> checks.runIfChanged(node, plain.choice()));
                });
    afterEachPoll("metrics and checks", survey -> refresh.run());
    guarded("metrics and checks", refresh);
  }

  @Override
  public void close() {
    MoreExecutors.shutdownAndAwaitTermination(background, Duration.ofSeconds(4));
    guarded("metrics", metrics::close);
  }

  private void afterEachPoll(String part, Consumer<Survey> action) {
    node.observe(
        new NodeObserver() {
          @Override
          public void polled(Survey survey) {
            guarded(part, () -> action.accept(survey));
          }
        });
  }

  private static void guarded(String part, Runnable action) {
    try {
      action.run();
    } catch (RuntimeException | LinkageError e) {
      LOG.error("The GPU {} failed; containers are not affected", part, e);
    }
  }

  @Override
  public GpuNode node() {
    return node;
  }

  @Override
  public History history() {
    return history;
  }

  @Override
  public FenceChoice fence() {
    return plain.choice();
  }

  @Override
  public long refusals() {
    return launches.refusals();
  }

  @Override
  public long privilegedContainers() {
    return context.getContainers().values().stream()
        .filter(container -> !ContainerFacts.isEnding(container.getContainerState()))
        .filter(container -> facts.launch(container) == Holder.Launch.PRIVILEGED_DOCKER)
        .count();
  }

  @Override
  public Optional<String> totalsProblem() {
    return totalsSync.problem();
  }

  @Override
  public ImmutableList<Finding> findings() {
    return checks.findings();
  }
}
