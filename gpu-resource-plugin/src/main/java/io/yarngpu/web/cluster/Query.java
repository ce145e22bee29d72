package io.yarngpu.web.cluster;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.yarngpu.web.Words;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;

/**
 * The part of the fleet that a viewer asks for, and its order. docs/web.md lists the parameters.
 */
@AutoValue
abstract class Query {
  /** In lower case. Empty for no filter. */
  abstract String find();

  /** Empty for every model. */
  abstract String model();

  abstract NodeFilter show();

  abstract NodeOrder sort();

  abstract int nodeLimit();

  abstract Rows sick();

  abstract Rows idle();

  /** Throws {@link IllegalArgumentException}, naming the parameter, for a value it cannot use. */
  static Query of(Map<String, String> parameters) {
    return new AutoValue_Query(
        parameters.getOrDefault("find", "").trim().toLowerCase(Locale.ROOT),
        parameters.getOrDefault("model", ""),
        choice("show", parameters.getOrDefault("show", ""), NodeFilter.ALL),
        choice("sort", parameters.getOrDefault("sort", ""), NodeOrder.NAME),
        limit("limit", parameters),
        Rows.of("sick", parameters),
        Rows.of("idle", parameters));
  }

  final boolean findsIn(String text) {
    return text.toLowerCase(Locale.ROOT).contains(find());
  }

  private static <E extends Enum<E>> E choice(String parameter, String word, E usual) {
    ImmutableMap<String, E> choices =
        Maps.uniqueIndex(EnumSet.allOf(usual.getDeclaringClass()), Words::of);
    E chosen = word.isEmpty() ? usual : choices.get(word);
    if (chosen == null) {
      throw new IllegalArgumentException(
          parameter + " must be one of " + String.join(", ", choices.keySet()));
    }
    return chosen;
  }

  private static int limit(String parameter, Map<String, String> parameters) {
    String text = parameters.getOrDefault(parameter, "");
    Integer limit = text.isEmpty() ? Integer.valueOf(Integer.MAX_VALUE) : Ints.tryParse(text);
    if (limit == null || limit < 0) {
      throw new IllegalArgumentException(parameter + " must be a whole number, 0 or more");
    }
    return limit;
  }

  /** The order and the length of one table of cards. */
  @AutoValue
  abstract static class Rows {
    abstract CardRow.Column column();

    abstract boolean descending();

    abstract int limit();

    private static Rows of(String table, Map<String, String> parameters) {
      String sort = parameters.getOrDefault(table + "-sort", "");
      boolean descending = sort.startsWith("-");
      return new AutoValue_Query_Rows(
          choice(table + "-sort", sort.substring(descending ? 1 : 0), CardRow.Column.NODE),
          descending,
          Query.limit(table + "-limit", parameters));
    }
  }
}
