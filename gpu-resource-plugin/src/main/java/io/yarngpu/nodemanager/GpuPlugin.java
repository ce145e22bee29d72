package io.yarngpu.nodemanager;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.yarngpu.allocation.Ledger;
import io.yarngpu.compat.HadoopRelease;
import io.yarngpu.config.GpuSettings;
import io.yarngpu.config.SettingsReader;
import io.yarngpu.discovery.NvidiaSmi;
import io.yarngpu.discovery.ProcessTable;
import io.yarngpu.docker.NvidiaDockerPlugin;
import io.yarngpu.docker.RuntimeVariables;
import io.yarngpu.isolation.DeviceNodes;
import io.yarngpu.isolation.PlainContainers;
import io.yarngpu.node.GpuNode;
import io.yarngpu.node.NodeObserver;
import io.yarngpu.node.Survey;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.linux.privileged.PrivilegedOperationExecutor;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.linux.resources.CGroupsHandler;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.linux.resources.ResourceHandler;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.resourceplugin.DockerCommandPlugin;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.resourceplugin.NodeResourceUpdaterPlugin;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.resourceplugin.ResourcePlugin;
import org.apache.hadoop.yarn.server.nodemanager.webapp.dao.NMResourceInfo;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Wires the parts into a NodeManager. */
public final class GpuPlugin implements ResourcePlugin {
  /** The longest that a slow driver delays the NodeManager's start. Its cards are offered later. */
  private static final Duration FIRST_POLL_PATIENCE = Duration.ofSeconds(30);

  private final Context context;
  private final GpuNode node;
  private final PlainContainers plain;
  private final Launches launches;
  private final Recovery recovery;
  private final Endings endings;
  private final TotalsSync totalsSync;
  private final DockerCommandPlugin docker;
  private final Observatory observatory;

  /** For file work that the NodeManager's event thread must not wait for. */
  private final ExecutorService background =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new LinkedBlockingQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("yarn-gpu-cleanup").setDaemon(true).build(),
          new ThreadPoolExecutor.DiscardPolicy());

  private GpuPlugin(Context context, GpuSettings settings, boolean hasContainerExecutor) {
    this.context = context;
    this.node =
        new GpuNode(
            settings,
            ResourceUtils.getResourceTypes().keySet(),
            new NvidiaSmi(settings.nvidiaSmiPath(), settings.discoveryTimeout()),
            new ProcessTable(Paths.get("/proc")),
            id -> isAlive(context, id));
    ContainerFacts facts = new ContainerFacts(context.getConf(), settings, hasContainerExecutor);
    LeaseStore store = new LeaseStore(context.getNMStateStore());
    this.plain = new PlainContainers(node, new DeviceNodes(Paths.get("/")), hasContainerExecutor);
    this.launches = new Launches(node, facts, store, plain);
    this.recovery = new Recovery(node.ledger(), facts, store);
    this.endings = new Endings(node, facts, store, plain, background);
    Ledger ledger = node.ledger();
    this.totalsSync =
        new TotalsSync(
            new RpcLink(context), () -> ledger.books().totals(), settings.pollInterval());
    this.docker =
        new NvidiaDockerPlugin(
            launches::dockerGrant,
            new RuntimeVariables(settings.runtimeConfig(), settings.extraDeviceVariables()),
            HadoopRelease.canChooseDockerRuntime());
    this.observatory =
        new Observatory(context, node, facts, plain, launches, totalsSync, hasContainerExecutor);
  }

  /**
   * Registers the plugin. An executor calls this first in its {@code init}, when the plugin manager
   * exists and nothing has read it.
   *
   * @param hasContainerExecutor whether containers are started by container-executor, which can run
   *     Docker and write cgroups
   */
  public static GpuPlugin install(Context context, boolean hasContainerExecutor) {
    GpuPlugin plugin =
        new GpuPlugin(context, SettingsReader.read(context.getConf()), hasContainerExecutor);
    plugin.initialize(context);
    return plugin;
  }

  @Override
  public void initialize(Context nodeManager) {
    observatory.install();
    node.observe(recovery);
    node.observe(totalsSync);
    node.observe(
        new NodeObserver() {
          @Override
          public void polled(Survey survey) {
            background.execute(plain::sweep);
          }
        });
    endings.listenTo(context);
    new LostExits(background).listenTo(context);
    ((NodeManager.NMContext) context)
        .setResourcePluginManager(
            new PluginsWithGpu(
                context.getResourcePluginManager(),
                HadoopRelease.forNodeMonitor(this, this::utilizations)));
  }

  public Launches launches() {
    return launches;
  }

  /**
   * Hadoop asks for the node's resources after it has recovered its containers and before it
   * launches any.
   */
  private void start(Resource capability) throws YarnException {
    recovery.restore(context.getContainers().values());
    node.start(FIRST_POLL_PATIENCE);
    try {
      plain.chooseFence();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new YarnException("Interrupted while choosing the GPU fence", e);
    }
    node.ledger().books().totals().forEach(capability::setResourceValue);
    totalsSync.start();
    observatory.start();
  }

  @Override
  public NodeResourceUpdaterPlugin getNodeResourceHandlerInstance() {
    return new NodeResourceUpdaterPlugin() {
      @Override
      public void updateConfiguredResource(Resource capability) throws YarnException {
        start(capability);
      }
    };
  }

  @Override
  public ResourceHandler createResourceHandler(
      Context nodeManager, CGroupsHandler cgroups, PrivilegedOperationExecutor executor) {
    plain.offerCgroups(cgroups, executor);
    return new CgroupHandler(context, launches);
  }

  @Override
  public DockerCommandPlugin getDockerCommandPluginInstance() {
    return docker;
  }

  @Override
  public NMResourceInfo getNMResourceInfo() {
    return HadoopRestReply.of(node.survey(), node.ledger().books());
  }

  @Override
  public void cleanup() {
    totalsSync.close();
    node.close();
    observatory.close();
    MoreExecutors.shutdownAndAwaitTermination(background, Duration.ofSeconds(5));
  }

  private List<Double> utilizations() {
    return node.survey().cards().stream()
        .map(health -> health.card().readings().utilizationPercent())
        .filter(Objects::nonNull)
        .collect(toImmutableList());
  }

  /** Compares text, because the id was found in another process and need not parse. */
  private static boolean isAlive(Context context, String id) {
    return context.getContainers().values().stream()
        .anyMatch(
            container ->
                container.getContainerId().toString().equals(id)
                    && container.getContainerState() != ContainerState.DONE);
  }
}
