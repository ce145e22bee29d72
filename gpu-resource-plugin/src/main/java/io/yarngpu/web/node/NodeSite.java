package io.yarngpu.web.node;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.yarngpu.allocation.Books;
import io.yarngpu.allocation.Holder;
import io.yarngpu.allocation.Lease;
import io.yarngpu.allocation.Unit;
import io.yarngpu.health.CardHealth;
import io.yarngpu.isolation.Fence;
import io.yarngpu.node.Survey;
import io.yarngpu.usage.CardStatus;
import io.yarngpu.usage.NodeWatch;
import io.yarngpu.web.Site;
import io.yarngpu.web.Viewer;
import io.yarngpu.web.Warning;
import io.yarngpu.web.WebAddresses;
import io.yarngpu.web.WebSettings;
import io.yarngpu.web.Words;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;

/** The NodeManager's /gpus/api. docs/web.md describes the fields. */
public final class NodeSite implements Site {
  private static final Pattern CONTAINER_ID = Pattern.compile("container_[e\\d_]+");

  private final NodeWatch watch;
  private final NodeAccess access;
  private final Supplier<String> nodeId;
  private final String resourceManager;
  private final Duration idleAfter;

  public NodeSite(NodeWatch watch, NodeAccess access, Supplier<String> nodeId, Configuration conf) {
    this.watch = watch;
    this.access = access;
    this.nodeId = nodeId;
    // A standby ResourceManager redirects to the active one.
    this.resourceManager = WebAddresses.resourceManagers(conf).stream().findFirst().orElse("");
    this.idleAfter = WebSettings.IDLE_AFTER.from(conf);
  }

  @Override
  public Daemon daemon() {
    return Daemon.NODE_MANAGER;
  }

  @Override
  public Reply reply(Viewer viewer, Map<String, String> parameters) {
    return json -> json.writeTree(describe(viewer, parameters.containsKey("brief")));
  }

  private ObjectNode describe(Viewer viewer, boolean brief) {
    Survey survey = watch.node().survey();
    Books books = watch.node().ledger().books();
    // The ResourceManager shows a brief report to everyone.
    boolean confidential = !brief && access.isAdmin(viewer);
    // A reason can name a container.
    UnaryOperator<String> wording =
        confidential
            ? UnaryOperator.identity()
            : reason -> CONTAINER_ID.matcher(reason).replaceAll("a container");

    ObjectNode root = JsonNodeFactory.instance.objectNode();
    root.put("node", nodeId.get())
        .put("viewer", viewer.user().getShortUserName())
        .put("resourceManager", resourceManager)
        .put("now", System.currentTimeMillis())
        .put("pollSeconds", watch.node().settings().pollInterval().toMillis() / 1000.0);
    putDriver(root.putObject("driver"), survey);
    putCondition(root, survey, books, confidential);
    books.totals().forEach(root.putObject("totals")::put);

    CardJson cards = new CardJson(survey, watch.history(), idleAfter, wording);
    ArrayNode cardArray = root.putArray("cards");
    for (CardHealth health : survey.cards()) {
      CardStatus status = CardStatus.of(health, books, watch.history());
      cardArray.add(brief ? cards.brief(status) : cards.full(status));
    }
    ArrayNode leases = root.putArray("leases");
    books.leases().values().stream()
        .filter(lease -> access.mayView(viewer, lease.holder()))
        .forEach(lease -> putLease(leases.addObject(), lease, books));
    root.put("hiddenLeases", books.leases().size() - leases.size());
    if (!brief) {
      root.set(
          "namedResources",
          CardJson.counts(
              Iterables.filter(books.standings(), unit -> unit.offer().unit().card() == null)));
      putTopology(root.putArray("topology"), survey);
    }
    return root;
  }

  private void putDriver(ObjectNode driver, Survey survey) {
    driver
        .put("version", survey.driverVersion())
        .put("problem", survey.driverProblem())
        .put("ageSeconds", survey.answerAge().map(Duration::getSeconds).orElse(null))
        .put("probeMillis", survey.probeTime().toMillis())
        .put("stale", NodeWarnings.isDriverSilent(watch, survey));
  }

  private void putCondition(ObjectNode root, Survey survey, Books books, boolean withFindings) {
    Fence.Kind fence = watch.fence().fence().kind();
    root.putObject("fence").put("kind", Words.of(fence)).put("enforced", fence.isEnforced());
    root.put("privilegedContainers", watch.privilegedContainers())
        .put("totalsProblem", watch.totalsProblem().orElse(null))
        .putArray("warnings")
        .addAll(
            Lists.transform(NodeWarnings.of(watch, survey, books, withFindings), Warning::toJson));
  }

  private static void putLease(ObjectNode json, Lease lease, Books books) {
    Holder holder = lease.holder();
    ArrayNode units =
        json.put("container", holder.container())
            .put("application", holder.application())
            .put("user", holder.user())
            .put("launch", Words.of(holder.launch()))
            .put("grantedAt", lease.grantedAt().toEpochMilli())
            .putArray("units");
    for (Unit unit : lease.units()) {
      units
          .addObject()
          .put("resource", unit.resource())
          .put("id", unit.id())
          .put("label", books.label(unit))
          .put("card", unit.card());
    }
  }

  /** Rows and columns follow the cards. Empty where the driver did not tell. */
  private static void putTopology(ArrayNode rows, Survey survey) {
    ImmutableTable<String, String, String> links = survey.topology().links();
    if (!links.isEmpty()) {
      for (CardHealth from : survey.cards()) {
        ArrayNode row = rows.addArray();
        survey.cards().forEach(to -> row.add(links.get(from.card().uuid(), to.card().uuid())));
      }
    }
  }
}
