package io.yarngpu.web.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.testing.FakeDriver;
import io.yarngpu.testing.WatchedNode;
import io.yarngpu.web.Viewer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;
import org.junit.rules.ExternalResource;

/** A real collector between made-up books and nodes. Each user may see their own applications. */
final class FakeFleet extends ExternalResource implements ClusterBooks {
  final List<WaitingApplication> waiting = new CopyOnWriteArrayList<>();
  final Map<String, Collector.Reader> readers = new ConcurrentHashMap<>();
  final Multiset<String> reads = ConcurrentHashMultiset.create();
  private final List<ClusterNode> nodes = new CopyOnWriteArrayList<>();
  private Collector collector;

  @Override
  protected void before() {
    Configuration types = new YarnConfiguration();
    types.set(YarnConfiguration.RESOURCE_TYPES, ResourceNames.GPU);
    ResourceUtils.resetResourceTypes(types);
  }

  @Override
  protected void after() {
    if (collector != null) {
      collector.close();
    }
  }

  static Resource gpus(int count) {
    Resource amounts = Resource.newInstance(1024, 1);
    amounts.setResourceValue(ResourceNames.GPU, count);
    return amounts;
  }

  /** What a real node with two cards tells the ResourceManager while each user holds one. */
  static JsonNode report(String... users) throws Exception {
    try (WatchedNode watched = new WatchedNode(new FakeDriver(2))) {
      for (String user : users) {
        // Each user has an application of their own.
        watched.grant(user.length(), user, ResourceNames.GPU);
      }
      return WatchedNode.reply(watched.site(), "yarn", "brief=");
    }
  }

  /** The scheduler has allocated one of its GPUs. */
  void add(String name, NodeState state, int total, Collector.Reader reader) {
    nodes.add(ClusterNode.of(name, name, state, "", gpus(total), gpus(Math.max(0, total - 1))));
    readers.put(name, reader);
  }

  Collector start(Duration interval) {
    collector =
        new Collector(
            this,
            web -> {
              reads.add(web);
              return readers.get(web).read(web);
            },
            interval);
    collector.start();
    return collector;
  }

  JsonNode view(String user, String query) {
    try {
      return WatchedNode.reply(new ClusterSite(collector, this), user, query);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public ImmutableList<ClusterNode> nodes() {
    return ImmutableList.copyOf(nodes);
  }

  @Override
  public ImmutableList<WaitingApplication> waiting() {
    return ImmutableList.copyOf(waiting);
  }

  @Override
  public boolean mayView(Viewer viewer, ApplicationId application, String owner) {
    return ImmutableList.of("yarn", owner).contains(viewer.user().getUserName());
  }
}
