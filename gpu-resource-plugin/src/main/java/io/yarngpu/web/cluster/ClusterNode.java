package io.yarngpu.web.cluster;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.auto.value.AutoValue;
import com.google.auto.value.extension.memoized.Memoized;
import com.google.common.base.Strings;
import io.yarngpu.allocation.ResourceNames;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;

/** A node as the scheduler counts it. */
@AutoValue
abstract class ClusterNode {
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  abstract String id();

  /** Such as "http://host:8042". */
  abstract String web();

  abstract NodeState state();

  abstract String partition();

  abstract Resource total();

  abstract Resource unallocated();

  static ClusterNode of(
      String id, String web, NodeState state, String partition, Resource total, Resource free) {
    return new AutoValue_ClusterNode(id, web, state, partition, total, free);
  }

  /** Whether new containers are placed on it. */
  final boolean inService() {
    return state() == NodeState.RUNNING;
  }

  /** The cards, shares and MIG instances among the amounts. */
  static Stream<ResourceInformation> devicesOf(Resource amounts) {
    return Arrays.stream(amounts.getResources())
        .filter(amount -> amount.getValue() > 0 && ResourceNames.isDevice(amount.getName()));
  }

  /** How many of those the scheduler counts on it. */
  @Memoized
  long devices() {
    return devicesOf(total()).mapToLong(ResourceInformation::getValue).sum();
  }

  final boolean hasDevices() {
    return devices() > 0;
  }

  /** The scheduler's counts, which know no model and no fault. */
  final List<Tally> scheduledTallies() {
    return devicesOf(total())
        .map(
            total -> {
              long free = Math.max(0, unallocated().getResourceValue(total.getName()));
              return Tally.of("", total.getName(), free, Math.max(0, total.getValue() - free), 0);
            })
        .collect(toImmutableList());
  }

  /** The id with its numbers padded, so that gpu2 comes before gpu10. */
  @Memoized
  @SuppressWarnings("JdkObsolete") // Java 8's Matcher takes no StringBuilder.
  String sortKey() {
    StringBuffer key = new StringBuffer();
    Matcher number = NUMBER.matcher(id());
    while (number.find()) {
      number.appendReplacement(key, Strings.padStart(number.group(), 10, '0'));
    }
    return number.appendTail(key).toString();
  }
}
