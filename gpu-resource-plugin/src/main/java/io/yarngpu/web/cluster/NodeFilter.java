package io.yarngpu.web.cluster;

import java.util.function.Predicate;

/** The nodes that a viewer can ask to be shown. */
public enum NodeFilter {
  ALL(node -> true),
  FREE(node -> node.free() > 0),
  HELD(node -> node.digest().held() > 0),
  IDLE(node -> !node.digest().idle().isEmpty()),
  SICK(node -> !node.digest().sick().isEmpty()),
  WARNED(node -> !node.warnings().isEmpty());

  @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda with no state.
  final Predicate<NodeView> test;

  NodeFilter(Predicate<NodeView> test) {
    this.test = test;
  }
}
