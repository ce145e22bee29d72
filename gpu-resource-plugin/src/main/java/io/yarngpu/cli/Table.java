package io.yarngpu.cli;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import javax.annotation.Nullable;

/** Rows of text in aligned columns. */
final class Table {
  private final List<List<String>> rows = new ArrayList<>();

  Table(String... headings) {
    rows.add(Arrays.asList(headings));
  }

  /**
   * A null cell prints as a dash. Control characters are blanked, so that no name can drive the
   * terminal.
   */
  void add(@Nullable Object... cells) {
    rows.add(
        Arrays.stream(requireNonNull(cells))
            .map(
                cell ->
                    cell == null
                        ? "-"
                        : CharMatcher.javaIsoControl().replaceFrom(cell.toString(), ' '))
            .collect(toImmutableList()));
  }

  /** Whether it has only its headings. */
  boolean isEmpty() {
    return rows.size() == 1;
  }

  void print(PrintWriter out) {
    int[] widths = new int[rows.get(0).size()];
    rows.forEach(
        row -> Arrays.setAll(widths, column -> Math.max(widths[column], row.get(column).length())));
    for (List<String> row : rows) {
      String line =
          IntStream.range(0, widths.length)
              .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
              .collect(joining("  "));
      out.println(CharMatcher.is(' ').trimTrailingFrom(line));
    }
  }
}
