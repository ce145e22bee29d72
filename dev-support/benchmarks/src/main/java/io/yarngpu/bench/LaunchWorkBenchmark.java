package io.yarngpu.bench;

import com.google.common.collect.Lists;
import com.google.common.reflect.Reflection;
import io.yarngpu.config.Keys;
import io.yarngpu.nodemanager.GpuPlugin;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.support.Scratch;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.Dispatcher;
import org.apache.hadoop.yarn.event.Event;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.nodemanager.NodeStatusUpdater;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerImpl;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerKillEvent;
import org.apache.hadoop.yarn.server.nodemanager.metrics.NodeManagerMetrics;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMLeveldbStateStoreService;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService;

/**
 * Our own work for one launch, the fence's aside: the grant, its LevelDB records and the
 * container's variables.
 */
final class LaunchWorkBenchmark {
  private static final int CARDS = 8;
  private static final int LAUNCHES = 8000;
  private static final int EARLY = 200;

  /** Long enough for the hand-over, which another benchmark times. */
  private static final int PAUSE_MILLIS = 30;

  /** What the clock shows beyond the CPU time was spent waiting, for a core or for the ledger. */
  private record Sample(double millis, double cpuMillis) {}

  private LaunchWorkBenchmark() {}

  static void run() throws Exception {
    try (Scratch scratch = Scratch.create();
        NMStateStoreService store = new NMLeveldbStateStoreService()) {
      Configuration conf = new YarnConfiguration();
      conf.set(YarnConfiguration.NM_RECOVERY_DIR, scratch.folder().resolve("recovery").toString());
      conf.setBoolean(YarnConfiguration.NM_CONTAINER_METRICS_ENABLE, false);
      conf.set(
          Keys.NVIDIA_SMI,
          Machine.of(CARDS, Model.H100).installAt(scratch.folder()).nvidiaSmi().toString());
      conf.set(Keys.ISOLATION, "advisory");
      store.init(conf);
      store.start();
      NodeManager.NMContext context = FakeNodeManager.context(store, conf);
      // It never registers with a ResourceManager.
      context.setNodeStatusUpdater(
          Reflection.newProxy(NodeStatusUpdater.class, (proxy, method, arguments) -> -1L));
      GpuPlugin plugin = GpuPlugin.install(context, false);
      plugin.getNodeResourceHandlerInstance().updateConfiguredResource(Resource.newInstance(0, 0));
      List<Sample> samples = launch(plugin, context);
      plugin.cleanup();
      print("all launches", samples);
      Figures.alone("the first launch, which loads classes, ms", samples.get(0).millis());
      print("the first " + EARLY + " launches", samples.subList(0, EARLY));
    }
  }

  private static List<Sample> launch(GpuPlugin plugin, Context context)
      throws InterruptedException {
    EventHandler<Event<?>> ignore = event -> {};
    Dispatcher dispatcher =
        Reflection.newProxy(Dispatcher.class, (proxy, method, arguments) -> ignore);
    NodeManagerMetrics metrics = NodeManagerMetrics.create();
    List<Sample> samples = new ArrayList<>();
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    List<Container> running = new ArrayList<>();
    for (int number = 1; number <= LAUNCHES; number++) {
      Container asked = FakeNodeManager.container(number, 1);
      Container container =
          new ContainerImpl(
              context.getConf(),
              dispatcher,
              asked.getLaunchContext(),
              new Credentials(),
              metrics,
              asked.getContainerTokenIdentifier(),
              context);
      long cpuNanos = threads.getCurrentThreadCpuTime();
      double millis = Figures.millis(() -> plugin.launches().prepare(container));
      samples.add(new Sample(millis, (threads.getCurrentThreadCpuTime() - cpuNanos) / 1e6));
      running.add(container);
      if (running.size() == CARDS) {
        running.forEach(each -> each.handle(new ContainerKillEvent(each.getContainerId(), 0, "")));
        running.clear();
        Thread.sleep(PAUSE_MILLIS);
      }
    }
    return samples;
  }

  private static void print(String which, List<Sample> samples) {
    List<Double> millis = Lists.transform(samples, Sample::millis);
    Figures.alone(which + ", median ms", Figures.percentile(50, millis));
    Figures.alone(which + ", p99 ms", Figures.percentile(99, millis));
    Figures.alone(
        which + ", p99 ms on a CPU",
        Figures.percentile(99, Lists.transform(samples, Sample::cpuMillis)));
  }
}
