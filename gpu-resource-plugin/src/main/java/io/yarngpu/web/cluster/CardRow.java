package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import com.google.common.collect.ImmutableList;
import java.util.Comparator;

/** A row of the table of sick cards, or of idle ones, as one viewer sees it. */
@AutoValue
abstract class CardRow {
  /** What a table can be sorted by. */
  enum Column {
    NODE(Comparator.comparingInt(row -> row.node().place())),
    GPU(Comparator.comparingInt(row -> row.card().index())),
    MODEL(Comparator.comparing(row -> row.card().model())),
    REASON(Comparator.comparing(row -> row.card().reason())),
    IDLE(Comparator.comparingLong(row -> row.card().idleSeconds())),
    MEMORY(Comparator.comparingLong(row -> row.card().usedMemoryMiB())),
    HOLDER(Comparator.comparing(row -> row.holders().isEmpty() ? "" : row.holders().get(0).user()));

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
    private final Comparator<CardRow> ascending;

    Column(Comparator<CardRow> ascending) {
      this.ascending = ascending;
    }

    Comparator<CardRow> comparator(boolean descending) {
      return (descending ? ascending.reversed() : ascending)
          .thenComparing(NODE.ascending)
          .thenComparing(GPU.ascending);
    }
  }

  abstract NodeView node();

  abstract ListedCard card();

  abstract Sight sight();

  static CardRow of(NodeView node, ListedCard card, Sight sight) {
    return new AutoValue_CardRow(node, card, sight);
  }

  /** Only those that the viewer may see, so that neither a search nor an order betrays another. */
  @Memoized
  ImmutableList<Holding> holders() {
    return card().holdings().stream().filter(sight()::sees).collect(toImmutableList());
  }

  final boolean matches(Query query) {
    return (query.model().isEmpty() || query.model().equals(card().model()))
        && (query.find().isEmpty()
            || query.findsIn(node().node().id())
            || query.findsIn(card().uuid())
            || query.findsIn(card().model())
            || holders().stream().anyMatch(holder -> holder.isFoundBy(query)));
  }
}
