package io.yarngpu.web.cluster;

import com.google.auto.value.AutoValue;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/** An application with requests for GPUs that the scheduler has not met. */
@AutoValue
abstract class WaitingApplication {
  abstract ApplicationId id();

  abstract String name();

  abstract String user();

  abstract String queue();

  /** The number of containers wanted of each shape. */
  abstract ImmutableMultiset<Shape> asks();

  static WaitingApplication of(
      ApplicationId id, String name, String user, String queue, Multiset<Shape> asks) {
    return new AutoValue_WaitingApplication(id, name, user, queue, ImmutableMultiset.copyOf(asks));
  }

  final boolean isFoundBy(Query query) {
    return Stream.of(id().toString(), name(), user(), queue()).anyMatch(query::findsIn);
  }
}
