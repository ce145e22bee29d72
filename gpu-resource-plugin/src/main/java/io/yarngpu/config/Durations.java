package io.yarngpu.config;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The one way in which every setting writes a length of time. */
public final class Durations {
  private static final Pattern FORM = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|)");
  private static final ImmutableMap<String, Duration> UNITS =
      ImmutableMap.of(
          "", Duration.ofMillis(1),
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1));
  private static final Range<Duration> SENSIBLE =
      Range.closed(Duration.ofMillis(100), Duration.ofHours(24));

  private Durations() {}

  /** Throws {@link IllegalArgumentException}, which says what is wrong with the text. */
  public static Duration parse(String text) {
    Matcher parts = FORM.matcher(Ascii.toLowerCase(text));
    checkArgument(parts.matches(), "'%s' is not a duration such as 500ms, 15s or 2m", text);
    Duration duration =
        requireNonNull(UNITS.get(parts.group(2))).multipliedBy(Long.parseLong(parts.group(1)));
    checkArgument(
        SENSIBLE.contains(duration),
        "'%s' is not between 100ms and 24h (a bare number counts milliseconds)",
        text);
    return duration;
  }
}
