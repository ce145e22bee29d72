package io.yarngpu.specs.yarn;

import com.google.common.base.Ascii;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;

/** Spots talk of GPUs, so that a key which nothing reads cannot lose a request in silence. */
public final class GpuMentions {
  private GpuMentions() {}

  public static boolean in(String text) {
    String lower = Ascii.toLowerCase(text);
    return lower.contains("gpu") || lower.contains("nvidia");
  }

  /** In any key or value below the node. */
  public static boolean in(Node node) {
    if (node.isMapping()) {
      return node.fields().entrySet().stream()
          .anyMatch(field -> in(field.getKey()) || in(field.getValue()));
    } else if (node.isList()) {
      return node.items().stream().anyMatch(GpuMentions::in);
    }
    try {
      return in(node.textOr(""));
    } catch (Problem unresolvedVariable) {
      return in(unresolvedVariable.message());
    }
  }
}
