package io.yarngpu.web.cluster;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Units of one resource type on cards of one model. */
@AutoValue
abstract class Tally {
  /** Empty where the model is not known. */
  abstract String model();

  abstract String resource();

  abstract long free();

  abstract long held();

  abstract long outOfService();

  /** Units on nodes that do not answer. */
  abstract long unknown();

  static Tally of(String model, String resource, long free, long held, long outOfService) {
    // A fleet has few of these names, and each request compares those of every node.
    return new AutoValue_Tally(model.intern(), resource.intern(), free, held, outOfService, 0);
  }

  /** One for each model and resource type, in that order. */
  static ImmutableList<Tally> sums(Stream<Tally> tallies) {
    Map<Map.Entry<String, String>, Tally> sums = new HashMap<>();
    tallies.forEach(
        tally ->
            sums.merge(Maps.immutableEntry(tally.model(), tally.resource()), tally, Tally::plus));
    return ImmutableList.sortedCopyOf(
        Comparator.comparing(Tally::model).thenComparing(Tally::resource), sums.values());
  }

  private Tally plus(Tally other) {
    return new AutoValue_Tally(
        model(),
        resource(),
        free() + other.free(),
        held() + other.held(),
        outOfService() + other.outOfService(),
        unknown() + other.unknown());
  }

  /** The same units on a node that takes no new containers. */
  final Tally withNoneFree() {
    return new AutoValue_Tally(model(), resource(), 0, held(), outOfService() + free(), unknown());
  }

  final Tally asUnknown() {
    return new AutoValue_Tally(
        model(), resource(), 0, 0, 0, free() + held() + outOfService() + unknown());
  }
}
