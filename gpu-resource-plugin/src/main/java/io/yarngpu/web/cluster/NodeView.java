package io.yarngpu.web.cluster;

import com.google.auto.value.AutoValue;
import com.google.common.base.MoreObjects;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.yarngpu.web.Warning;
import io.yarngpu.web.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.api.records.NodeState;

/** One node as a request finds it: the scheduler's word, and the node's own latest report. */
@AutoValue
abstract class NodeView {
  abstract ClusterNode node();

  /** Its place among the nodes by name. */
  abstract int place();

  abstract Contact contact();

  /** Whether the report is missing, or may no longer be true. */
  abstract boolean stale();

  /** The node's own, after those that only the ResourceManager can give. */
  abstract ImmutableList<Warning> warnings();

  static NodeView of(ClusterNode node, int place, Contact contact, Duration maxAge) {
    boolean lost = node.state() == NodeState.LOST;
    boolean stale =
        !contact.hasReport() || lost || contact.failing() || contact.age().compareTo(maxAge) > 0;
    List<Warning> warnings = new ArrayList<>();
    if (stale) {
      String why =
          lost
              ? "the ResourceManager has lost it"
              : MoreObjects.firstNonNull(contact.error(), "it is slow to answer");
      warnings.add(
          Warning.mild(
              contact.hasReport()
                  ? "Stale: " + Words.span(contact.age().getSeconds()) + " old"
                  : "No report",
              "No new report: " + why + "."));
    }
    if (!node.inService()) {
      warnings.add(Warning.severe(Words.of(node.state()), "It takes no new containers."));
    }
    warnings.addAll(contact.digest().warnings());
    return new AutoValue_NodeView(node, place, contact, stale, ImmutableList.copyOf(warnings));
  }

  final NodeDigest digest() {
    return contact().digest();
  }

  /** The cards that a container could be given now. */
  final int free() {
    return stale() || !node().inService() ? 0 : digest().free();
  }

  /** What the node adds to the totals by model. */
  final List<Tally> tallies() {
    // Where a node has never reported, the scheduler's counts are all there is, and are current.
    boolean reported = contact().hasReport();
    List<Tally> tallies = reported ? digest().tallies() : node().scheduledTallies();
    if (reported ? stale() : node().state() == NodeState.LOST) {
      return Lists.transform(tallies, Tally::asUnknown);
    }
    return node().inService() ? tallies : Lists.transform(tallies, Tally::withNoneFree);
  }
}
