package io.yarngpu.testing;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ObjectArrays;
import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Refusal;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.discovery.ProcessTable;
import io.yarngpu.doctor.Finding;
import io.yarngpu.isolation.DeviceNodes;
import io.yarngpu.isolation.FenceChoice;
import io.yarngpu.node.GpuNode;
import io.yarngpu.usage.History;
import io.yarngpu.usage.NodeWatch;
import io.yarngpu.web.Site;
import io.yarngpu.web.Viewer;
import io.yarngpu.web.node.NodeAccess;
import io.yarngpu.web.node.NodeSite;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;

/** A real node, polled once, whose ACLs admit "yarn" to everything and each user to their own. */
public final class WatchedNode implements NodeWatch, NodeAccess, AutoCloseable {
  private final GpuNode node;
  private final History history = new History(Instant::now);

  /** The settings are pairs, as for {@link Fixtures#settings}. */
  public WatchedNode(FakeDriver driver, String... settings) {
    node =
        new GpuNode(
            Fixtures.settings(
                ObjectArrays.concat(
                    new String[] {"poll-interval", "1h", "isolation", "advisory"},
                    settings,
                    String.class)),
            ImmutableSet.of(ResourceNames.GPU, ResourceNames.SHARE, "hamster"),
            driver,
            new ProcessTable(Paths.get("/nonexistent")),
            container -> true);
    node.observe(history);
    node.start(Duration.ofMinutes(1));
  }

  public Lease grant(int container, String user, String resource)
      throws Refusal, InterruptedException {
    String id = Fixtures.container(container);
    node.ledger().expect(id);
    return node.ledger()
        .acquire(
            Holder.of(id, "application_1_000" + container, user, "nobody", Holder.Launch.PLAIN),
            Fixtures.demand(resource, 1))
        .get();
  }

  public Site site() {
    return new NodeSite(this, this, () -> "node:1", new Configuration(false));
  }

  /** What a site tells a user who asks with a query such as "find=ada&limit=1". */
  public static JsonNode reply(Site site, String user, String query) throws IOException {
    ObjectMapper mapper = new ObjectMapper();
    StringWriter text = new StringWriter();
    try (JsonGenerator json = mapper.createGenerator(text)) {
      site.reply(
              Viewer.of(user, "127.0.0.1"),
              Splitter.on('&').omitEmptyStrings().withKeyValueSeparator('=').split(query))
          .write(json);
    }
    return mapper.readTree(text.toString());
  }

  @Override
  public boolean mayView(Viewer viewer, Holder holder) {
    return isAdmin(viewer) || viewer.user().getShortUserName().equals(holder.user());
  }

  @Override
  public boolean isAdmin(Viewer viewer) {
    return viewer.user().getShortUserName().equals("yarn");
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
    try {
      return FenceChoice.choose(
          node.settings(), null, new DeviceNodes(Paths.get("/nonexistent")), node.survey(), false);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public long refusals() {
    return 0;
  }

  @Override
  public long privilegedContainers() {
    return 0;
  }

  @Override
  public Optional<String> totalsProblem() {
    return Optional.empty();
  }

  @Override
  public ImmutableList<Finding> findings() {
    return ImmutableList.of();
  }

  @Override
  public void close() {
    node.close();
  }
}
