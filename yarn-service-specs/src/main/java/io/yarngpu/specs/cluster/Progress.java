package io.yarngpu.specs.cluster;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.yarn.SpecComponent;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints a line whenever a replica of a starting service changes. */
final class Progress {
  /** Where a service stands, in its application master's view. */
  enum Stage {
    STARTING("is starting"),
    STABLE("is stable"),
    SUCCEEDED("succeeded"),
    FAILED("failed");

    /** What follows the service's name. */
    final String phrase;

    Stage(String phrase) {
      this.phrase = phrase;
    }
  }

  /** The parts of a NodeManager's diagnostics that are the same for every failure. */
  private static final Pattern BOILERPLATE =
      Pattern.compile(
          "\\[\\d{4}-[-\\d :.]+]|Exception from container-launch\\.|Container id: .*|Diagnostic"
              + " message from attempt.*|Last \\d+ bytes of .*|Error files?: .*|.*setlocale:"
              + " LC_ALL.*|Shell output: [0-9a-f]{64}");

  private final ContainerFacts facts;
  private final PrintWriter out;

  /** The last text printed about each replica, component and container. */
  private final Map<String, String> shown = new HashMap<>();

  /** Why each component was waiting at the last look. */
  private final Map<String, String> lastWait = new HashMap<>();

  /** The containers of the last look, by id. */
  private Map<String, Node> watched = new LinkedHashMap<>();

  Progress(ContainerFacts facts, PrintWriter out) {
    this.facts = facts;
    this.out = out;
  }

  void masterPending(String diagnostics) {
    // The ResourceManager starts its reason with the time and ends it with changing figures.
    String reason =
        diagnostics.replaceFirst("^\\[[^]]*]\\s*", "").replaceFirst("(?s)\\s*Details :.*", "");
    if (reason.contains("not yet activated") || reason.contains("waiting for resources")) {
      showIfLasting("application master", "waiting: " + reason);
    } else {
      show("application master", "application master", "starting");
    }
  }

  /** Takes the application master's status. {@code cluster} is asked only if a replica waits. */
  Stage update(Node status, Supplier<ClusterState> cluster) {
    List<SpecComponent> components = SpecComponent.allOf(status);
    Set<String> unready = new HashSet<>();
    Map<String, Node> listed = new LinkedHashMap<>();
    for (SpecComponent component : components) {
      long ready = 0;
      for (Node container : component.get("containers").items()) {
        ready += showContainer(container, !component.additional().isEmpty()) ? 1 : 0;
        listed.put(container.get("id").text(), container);
      }
      if (ready < component.replicas() && !component.get("state").textOr("").equals("SUCCEEDED")) {
        unready.add(component.name());
      }
    }
    watched.keySet().removeAll(listed.keySet());
    showFailures();
    watched = listed;
    String state = status.get("state").textOr("");
    if (state.equals("SUCCEEDED") || state.equals("FAILED")) {
      return Stage.valueOf(state);
    }
    components.forEach(component -> showWaiting(component, unready, cluster));
    // A service of jobs alone is followed to its end.
    if (components.stream().allMatch(SpecComponent::isJob)
        || !(unready.isEmpty() || state.equals("STABLE"))) {
      return Stage.STARTING;
    }
    showFailures();
    return listed.values().stream().anyMatch(facts::isRestarting) ? Stage.STARTING : Stage.STABLE;
  }

  /** Reports what went wrong with the containers of the last look. */
  void showFailures() {
    watched.values().forEach(this::showFailure);
  }

  private boolean showContainer(Node container, boolean hasGrant) {
    String state =
        Ascii.toLowerCase(container.get("state").textOr(""))
            .replace("running_but_unready", "started");
    boolean ready = state.equals("ready") || state.equals("succeeded");
    String node = facts.node(container).orElse(container.get("bare_host").textOr("a node"));
    String grant = hasGrant ? facts.grant(container).map(units -> " with " + units).orElse("") : "";
    show(container.get("id").text(), replica(container), state + " on " + node + grant);
    if (!ready) {
      showFailure(container);
    }
    return ready;
  }

  private void showFailure(Node container) {
    facts
        .failure(container)
        .ifPresent(
            reason -> {
              Set<String> lines =
                  ImmutableSet.copyOf(
                      Splitter.on('\n')
                          .trimResults()
                          .omitEmptyStrings()
                          .split(BOILERPLATE.matcher(reason).replaceAll("")));
              if (!lines.isEmpty()) {
                show(
                    "failure of " + container.get("id").text(),
                    replica(container),
                    "its node says:\n    " + String.join("\n    ", lines));
              }
            });
  }

  private static String replica(Node container) {
    return container.get("component_instance_name").or(container.get("id")).text();
  }

  private void showWaiting(
      SpecComponent component, Set<String> unready, Supplier<ClusterState> cluster) {
    long missing = component.replicas() - component.get("containers").items().size();
    if (missing <= 0 || !unready.contains(component.name())) {
      shown.remove(component.name());
      lastWait.remove(component.name());
      return;
    }
    List<String> blockers =
        component.get("dependencies").items().stream()
            .map(Node::text)
            .filter(unready::contains)
            .collect(Collectors.toList());
    String why =
        blockers.isEmpty()
            ? Room.now(cluster.get())
                .shortage(Demand.of(component, cluster.get()).each())
                .orElse("the scheduler has not placed it yet")
            : "it depends on " + String.join(", ", blockers);
    showIfLasting(component.name(), missing + " of " + component.replicas() + " waiting: " + why);
  }

  /** For a moment after the scheduler places a replica, its own share looks like a shortage. */
  private void showIfLasting(String subject, String text) {
    if (text.equals(lastWait.put(subject, text))) {
      show(subject, subject, text);
    }
  }

  private void show(String key, String subject, String text) {
    if (!text.equals(shown.put(key, text))) {
      out.println(subject + ": " + text);
    }
  }
}
