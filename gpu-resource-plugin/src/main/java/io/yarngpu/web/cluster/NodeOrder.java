package io.yarngpu.web.cluster;

import java.util.Comparator;
import java.util.function.ToDoubleFunction;

/** The orders of the map. The highest rank comes first, and equal ranks go by name. */
public enum NodeOrder {
  NAME(node -> 0),
  TROUBLE(
      node ->
          100 * node.digest().sick().size()
              + 10 * node.warnings().size()
              + node.digest().idle().size()),
  FREE(NodeView::free),
  LOAD(node -> node.digest().meanUtilization());

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
  private final ToDoubleFunction<NodeView> rank;

  NodeOrder(ToDoubleFunction<NodeView> rank) {
    this.rank = rank;
  }

  Comparator<NodeView> comparator() {
    return Comparator.comparingDouble(rank).reversed().thenComparingInt(NodeView::place);
  }
}
