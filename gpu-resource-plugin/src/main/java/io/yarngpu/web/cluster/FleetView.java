package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Ordering;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What one viewer's query selects of the fleet. It passes over the nodes a fixed number of times,
 * and sorts only as many as are asked for.
 */
final class FleetView {
  /** The first of some items, and how many there are in all. */
  static final class Cut<T> {
    final List<T> first;
    final int matching;

    private Cut(Stream<T> items, Comparator<T> order, int limit) {
      List<T> all = items.collect(toImmutableList());
      this.first = Ordering.from(order).leastOf(all, Math.min(limit, all.size()));
      this.matching = all.size();
    }
  }

  private final Roster roster;
  private final Query query;
  private final Sight sight;
  private final List<NodeView> gpuNodes = new ArrayList<>();

  /** Those that the text and the model select. No other can have a matching card. */
  private final List<NodeView> found;

  private final ListMultimap<String, String> withoutGpus =
      MultimapBuilder.treeKeys().arrayListValues().build();

  FleetView(
      Roster roster,
      Function<ClusterNode, Contact> contacts,
      Duration maxAge,
      Query query,
      Sight sight) {
    this.roster = roster;
    this.query = query;
    this.sight = sight;
    for (ClusterNode node : roster.nodes()) {
      Contact contact = contacts.apply(node);
      if (node.hasDevices() || contact.showedCards()) {
        gpuNodes.add(NodeView.of(node, gpuNodes.size(), contact, maxAge));
      } else {
        withoutGpus.put(contact.whyNoCards(), node.id());
      }
    }
    this.found = gpuNodes.stream().filter(this::matches).collect(toImmutableList());
  }

  /** Of the whole fleet, whatever the query. */
  Map<String, Long> summary() {
    return ImmutableMap.<String, Long>builder()
        .put("nodes", (long) gpuNodes.size())
        .put("staleNodes", sum(node -> node.stale() ? 1 : 0))
        .put("cards", sum(node -> node.digest().cards()))
        .put("free", sum(NodeView::free))
        .put("held", sum(node -> node.stale() ? 0 : node.digest().held()))
        .put("idle", sum(node -> node.stale() ? 0 : node.digest().idle().size()))
        .put("sick", sum(node -> node.digest().sick().size()))
        .put("waiting", roster.waitingContainers(prospect -> true))
        .put(
            "unplaceable",
            roster.waitingContainers(prospect -> prospect.fit() == Prospect.Fit.NEVER))
        .buildOrThrow();
  }

  private long sum(ToLongFunction<NodeView> amount) {
    return gpuNodes.stream().mapToLong(amount).sum();
  }

  /** Of the whole fleet, whatever the query. */
  List<Tally> models() {
    return Tally.sums(gpuNodes.stream().flatMap(node -> node.tallies().stream()));
  }

  /** The ids of the other nodes, by what their driver or web server said. */
  Map<String, Collection<String>> withoutGpus() {
    return withoutGpus.asMap();
  }

  Cut<NodeView> nodes() {
    return new Cut<>(
        found.stream().filter(query.show().test), query.sort().comparator(), query.nodeLimit());
  }

  private boolean matches(NodeView node) {
    NodeDigest digest = node.digest();
    return (query.model().isEmpty() || digest.models().contains(query.model()))
        && (query.find().isEmpty()
            || query.findsIn(node.node().id())
            || digest.cardWords().contains(query.find())
            || digest.holdings().stream()
                .anyMatch(holding -> holding.isFoundBy(query) && sight.sees(holding)));
  }

  Cut<CardRow> sick() {
    return cards(NodeDigest::sick, query.sick());
  }

  Cut<CardRow> idle() {
    return cards(NodeDigest::idle, query.idle());
  }

  private Cut<CardRow> cards(Function<NodeDigest, List<ListedCard>> listed, Query.Rows wanted) {
    List<CardRow> rows = new ArrayList<>();
    for (NodeView node : found) {
      listed.apply(node.digest()).forEach(card -> rows.add(CardRow.of(node, card, sight)));
    }
    return new Cut<>(
        rows.stream().filter(row -> row.matches(query)),
        wanted.column().comparator(wanted.descending()),
        wanted.limit());
  }

  List<WaitingApplication> waiting() {
    return roster.waiting().stream()
        .filter(
            application ->
                query.find().isEmpty() || (application.isFoundBy(query) && sight.sees(application)))
        .collect(toImmutableList());
  }
}
