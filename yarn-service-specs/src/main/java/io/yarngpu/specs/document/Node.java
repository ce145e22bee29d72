package io.yarngpu.specs.document;

import static io.yarngpu.specs.document.Wording.quote;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * A JSON or YAML value that knows where it was written. A missing key gives an absent node, and a
 * value of the wrong type a {@link Problem}. A mapping remembers which keys were asked for, so that
 * a converter can list the rest.
 */
public final class Node {
  /** A null and a missing key are both {@code ABSENT}. */
  public enum Kind {
    MAPPING,
    LIST,
    STRING,
    NUMBER,
    BOOLEAN,
    ABSENT
  }

  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?(\\d{1,19}(\\.\\d{0,19})?|\\.\\d{1,19})([eE][+-]?\\d{1,2})?");

  private final Kind kind;
  private final Location at;
  private final Supplier<String> text;
  private final Map<String, Node> fields;
  private final List<Node> items;
  private final String tag;
  private final int writtenLength;
  private final Set<String> asked;
  private boolean accountedFor;

  private Node(
      Kind kind,
      Location at,
      Supplier<String> text,
      Map<String, Node> fields,
      List<Node> items,
      String tag,
      int writtenLength) {
    this.writtenLength = writtenLength;
    this.kind = kind;
    this.at = at;
    this.text = text;
    this.fields = fields;
    this.items = items;
    this.tag = tag;
    this.asked = kind == Kind.MAPPING ? new HashSet<>() : Collections.emptySet();
  }

  static Node scalar(Kind kind, Location at, String text) {
    return new Node(
        kind, at, () -> text, Collections.emptyMap(), Collections.emptyList(), "", text.length());
  }

  public static Node string(Location at, String text) {
    return scalar(Kind.STRING, at, text);
  }

  public static Node number(Location at, long value) {
    return scalar(Kind.NUMBER, at, Long.toString(value));
  }

  public static Node bool(Location at, boolean value) {
    return scalar(Kind.BOOLEAN, at, Boolean.toString(value));
  }

  public static Node absent(Location at) {
    return scalar(Kind.ABSENT, at, "");
  }

  public static Node mapping(Location at, Map<String, Node> fields) {
    return new Node(
        Kind.MAPPING,
        at,
        () -> "",
        Collections.unmodifiableMap(new LinkedHashMap<>(fields)),
        Collections.emptyList(),
        "",
        0);
  }

  public static Node list(Location at, Collection<Node> items) {
    return new Node(
        Kind.LIST,
        at,
        () -> "",
        Collections.emptyMap(),
        Collections.unmodifiableList(new ArrayList<>(items)),
        "",
        0);
  }

  Node tagged(String yamlTag) {
    return new Node(kind, at, text, fields, items, yamlTag, writtenLength);
  }

  /** A YAML tag of the file's own, such as {@code !override}, or empty. */
  public String tag() {
    return tag;
  }

  public Kind kind() {
    return kind;
  }

  public Location at() {
    return at;
  }

  public boolean isPresent() {
    return kind != Kind.ABSENT;
  }

  public boolean isMapping() {
    return kind == Kind.MAPPING;
  }

  public boolean isList() {
    return kind == Kind.LIST;
  }

  public boolean isScalar() {
    return isPresent() && !isMapping() && !isList();
  }

  /** This node, or {@code fallback} if only that is present. */
  public Node or(Node fallback) {
    return isPresent() || !fallback.isPresent() ? this : fallback;
  }

  /** Looks for a key without counting it as read. */
  public boolean has(String key) {
    return fields.containsKey(key);
  }

  /** Follows the keys down through mappings. */
  public Node get(String... keys) {
    Node node = this;
    for (String key : keys) {
      node.expect(Kind.MAPPING, "a mapping of keys to values");
      if (node.isMapping()) {
        node.asked.add(key);
      }
      Node child = node.fields.get(key);
      node = child != null ? child : absent(node.at.field(key, node.at.line()));
    }
    return node;
  }

  /** Every field, each counted as read. Empty if absent. */
  public Map<String, Node> fields() {
    expect(Kind.MAPPING, "a mapping of keys to values");
    if (isMapping()) {
      asked.addAll(fields.keySet());
    }
    return fields;
  }

  /** Empty if absent. */
  public List<Node> items() {
    expect(Kind.LIST, "a list");
    return items;
  }

  /** For places that take a list or its only item. */
  public List<Node> itemsOrSelf() {
    return isList() || !isPresent() ? items : Collections.singletonList(this);
  }

  /** The value as written, whether or not it is quoted. */
  public String text() {
    if (!isPresent()) {
      throw new Problem(at, "this value is missing", "add it");
    }
    if (!isScalar()) {
      throw new Problem(
          at,
          "expected a single value, found " + describe(),
          "write one value, in quotes if it holds \": \" or brackets");
    }
    return text.get();
  }

  public String textOr(String fallback) {
    return isPresent() ? text() : fallback;
  }

  /** A number that is not negative, quoted or not. */
  public BigDecimal amount() {
    String written = text().trim();
    if (!DECIMAL.matcher(written).matches()) {
      throw new Problem(
          at, "expected a number, found " + describe(), "write digits only, such as 2");
    }
    BigDecimal value = new BigDecimal(written);
    if (value.signum() < 0) {
      throw new Problem(at, written + " is negative", "write 0 or more");
    }
    return value;
  }

  /** A whole number that is not negative, quoted or not. */
  public long count() {
    BigDecimal value = amount();
    if (value.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
      throw new Problem(at, text() + " is too large", "write a smaller number");
    }
    if (value.stripTrailingZeros().scale() > 0) {
      throw new Problem(
          at, text() + " is not a whole number", "write " + value.setScale(0, RoundingMode.UP));
    }
    return value.longValue();
  }

  public long countOr(long fallback) {
    return isPresent() ? count() : fallback;
  }

  /** False if absent. */
  public boolean flag() {
    switch (Ascii.toLowerCase(textOr("false"))) {
      case "true":
      case "yes":
      case "on":
        return true;
      case "false":
      case "no":
      case "off":
        return false;
      default:
        throw new Problem(at, "expected true or false, found " + describe(), "write true or false");
    }
  }

  /** A copy in which each string is rewritten when it is first read, so unread ones cannot fail. */
  public Node rewriting(Function<Node, String> rewrite) {
    Map<String, Node> newFields = new LinkedHashMap<>();
    fields.forEach((key, value) -> newFields.put(key, value.rewriting(rewrite)));
    List<Node> newItems = new ArrayList<>();
    items.forEach(item -> newItems.add(item.rewriting(rewrite)));
    Supplier<String> newText =
        kind == Kind.STRING ? Suppliers.memoize(() -> rewrite.apply(this)) : text;
    return new Node(
        kind,
        at,
        newText,
        Collections.unmodifiableMap(newFields),
        Collections.unmodifiableList(newItems),
        tag,
        writtenLength);
  }

  /** A copy of this mapping with one key set, or removed if the value is absent. */
  public Node with(String key, Node value) {
    Map<String, Node> changed = new LinkedHashMap<>(fields());
    changed.compute(key, (unused, old) -> value.isPresent() ? value : null);
    return mapping(at, changed);
  }

  /** Counts these keys, and all below them, as read: they need no equivalent or were reported. */
  public void accountFor(String... keys) {
    for (String key : keys) {
      get(key).accountedFor = true;
    }
  }

  /**
   * Visits each outermost key that was never asked for, with the asked key it may be a slip for.
   */
  public void forEachUnread(BiConsumer<Node, Optional<String>> visitor) {
    if (accountedFor) {
      return;
    }
    items.forEach(item -> item.forEachUnread(visitor));
    Set<String> missing = null;
    for (Map.Entry<String, Node> field : fields.entrySet()) {
      if (asked.contains(field.getKey())) {
        field.getValue().forEachUnread(visitor);
      } else if (!field.getKey().startsWith("x-")) {
        missing =
            missing != null ? missing : new TreeSet<>(Sets.difference(asked, fields.keySet()));
        visitor.accept(field.getValue(), Wording.closest(field.getKey(), missing));
      }
    }
  }

  void forEachValue(Consumer<Node> visitor) {
    visitor.accept(this);
    fields.values().forEach(value -> value.forEachValue(visitor));
    items.forEach(item -> item.forEachValue(visitor));
  }

  int writtenLength() {
    return writtenLength;
  }

  private void expect(Kind wanted, String description) {
    if (isPresent() && kind != wanted) {
      throw new Problem(
          at,
          "expected " + description + ", found " + describe(),
          "write " + description + " here");
    }
  }

  private String describe() {
    return isMapping() ? "a mapping" : isList() ? "a list" : quote(text.get());
  }
}
