package io.yarngpu.config;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import io.yarngpu.docker.RuntimeVariables;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Reads {@link GpuSettings} from Hadoop's configuration. */
public final class SettingsReader {
  private static final int MAX_SHARES = 1000;
  private static final int MAX_NAMED_UNITS = 10_000;
  private static final int HEARTBEATS_TO_HEAR_OF_A_KILL = 5;
  private static final long MIN_KILL_NOTICE_MILLIS = 5000;
  private static final Splitter LIST =
      Splitter.on(CharMatcher.anyOf(",\n")).trimResults().omitEmptyStrings();

  /** A name goes into the launch script, so it holds nothing that a shell would act on. */
  private static final Pattern UNIT_NAME = Pattern.compile("[\\w.:/@+-]{1,200}");

  private final Configuration conf;

  private SettingsReader(Configuration conf) {
    this.conf = conf;
  }

  /** Throws {@link IllegalArgumentException}, naming the key, for a value that cannot be used. */
  public static GpuSettings read(Configuration conf) {
    return new SettingsReader(conf).settings();
  }

  private GpuSettings settings() {
    long heartbeatMillis =
        conf.getLong(
            YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS,
            YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
    return GpuSettings.builder()
        .allowedCards(value(Keys.ALLOWED_DEVICES, "auto", SettingsReader::allowedCards))
        .nvidiaSmiPath(value(Keys.NVIDIA_SMI, "", text -> text))
        .discoveryTimeout(value(Keys.DISCOVERY_TIMEOUT, "60s", Durations::parse))
        .pollInterval(value(Keys.POLL_INTERVAL, "15s", Durations::parse))
        .cleanPolls(value(Keys.CLEAN_POLLS, "3", text -> number(text, 1, 1000)))
        .handOverTimeout(value(Keys.HAND_OVER_TIMEOUT, "2m", Durations::parse))
        .killNoticeDelay(
            Duration.ofMillis(
                Math.max(MIN_KILL_NOTICE_MILLIS, HEARTBEATS_TO_HEAR_OF_A_KILL * heartbeatMillis)))
        .drainDir(value(Keys.DRAIN_DIR, "/var/lib/yarn-gpu/drain", Paths::get))
        .isolation(value(Keys.ISOLATION, "auto", SettingsReader::isolation))
        .bubblewrapPath(value(Keys.BUBBLEWRAP, "bwrap", text -> text))
        .runtimeConfig(
            value(Keys.RUNTIME_CONFIG, "/etc/nvidia-container-runtime/config.toml", Paths::get))
        .extraDeviceVariables(
            value(Keys.EXTRA_DEVICE_VARIABLES, "", SettingsReader::extraDeviceVariables))
        .sharedCards(value(Keys.SHARED_DEVICES, "", SettingsReader::sharedCards))
        .namedResources(namedResources())
        .build();
  }

  private <T> T value(String key, String fallback, Function<String, T> parser) {
    String text = conf.getTrimmed(key, "");
    try {
      return parser.apply(text.isEmpty() ? fallback : text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "Wrong value for " + key + " in yarn-site.xml: " + e.getMessage() + ".", e);
    }
  }

  private static List<CardSelector> allowedCards(String text) {
    if (Ascii.equalsIgnoreCase(text, "auto")) {
      return ImmutableList.of();
    }
    List<CardSelector> cards =
        LIST.splitToStream(text).map(CardSelector::parse).collect(toImmutableList());
    require(!cards.isEmpty(), "'" + text + "' names no GPU");
    return cards;
  }

  private static int number(String text, int least, int most) {
    Integer number = Ints.tryParse(text);
    if (number == null || number < least || number > most) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a whole number from " + least + " to " + most);
    }
    return number;
  }

  private static Isolation isolation(String text) {
    return Arrays.stream(Isolation.values())
        .filter(choice -> Ascii.equalsIgnoreCase(choice.name(), text))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'"
                        + text
                        + "' is not one of "
                        + Ascii.toLowerCase(Arrays.toString(Isolation.values()))));
  }

  private static Set<String> extraDeviceVariables(String text) {
    Set<String> names = ImmutableSet.copyOf(LIST.split(text));
    require(
        RuntimeVariables.EXTRA_DEVICES.containsAll(names),
        "'" + text + "' may name only " + RuntimeVariables.EXTRA_DEVICES);
    return names;
  }

  private static Map<CardSelector, Integer> sharedCards(String text) {
    Map<CardSelector, Integer> shared = new LinkedHashMap<>();
    for (String item : LIST.split(text)) {
      List<String> sides = Splitter.on('=').trimResults().splitToList(item);
      require(sides.size() == 2, "'" + item + "' is not CARD=SHARES, such as 0=4");
      Integer earlier =
          shared.put(CardSelector.parse(sides.get(0)), number(sides.get(1), 1, MAX_SHARES));
      require(earlier == null, sides.get(0) + " is listed twice");
    }
    return shared;
  }

  private List<NamedResource> namedResources() {
    List<NamedResource> resources = new ArrayList<>();
    for (String resource : new TreeSet<>(conf.getPropsWithPrefix(Keys.NAMED_RESOURCES).keySet())) {
      resources.add(
          value(Keys.NAMED_RESOURCES + resource, "0", text -> namedResource(resource, text)));
    }
    return resources;
  }

  private static NamedResource namedResource(String resource, String text) {
    require(
        !resource.startsWith("yarn.io/")
            && !resource.equals("memory-mb")
            && !resource.equals("vcores"),
        resource + " is YARN's own resource type");
    if (text.matches("[-+]?[\\d.]+")) {
      Set<String> numbers =
          IntStream.range(0, number(text, 0, MAX_NAMED_UNITS))
              .mapToObj(Integer::toString)
              .collect(toImmutableSet());
      return NamedResource.of(resource, numbers, true);
    }
    Set<String> names = new LinkedHashSet<>();
    for (String name : LIST.split(text)) {
      require(
          UNIT_NAME.matcher(name).matches(),
          "the name '" + name + "' may hold only letters, digits and _.:/@+-");
      require(names.add(name), name + " is listed twice");
      require(names.size() <= MAX_NAMED_UNITS, "it lists more than " + MAX_NAMED_UNITS + " names");
    }
    return NamedResource.of(resource, names, false);
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
