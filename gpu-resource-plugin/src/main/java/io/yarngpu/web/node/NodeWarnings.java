package io.yarngpu.web.node;

import static java.util.stream.Collectors.joining;

import com.google.common.base.MoreObjects;
import com.google.common.collect.Iterables;
import io.yarngpu.allocation.Books;
import io.yarngpu.doctor.Finding;
import io.yarngpu.isolation.FenceChoice;
import io.yarngpu.node.Survey;
import io.yarngpu.usage.NodeWatch;
import io.yarngpu.web.Warning;
import io.yarngpu.web.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What an operator should know of a node as a whole, worst first. */
final class NodeWarnings {
  private static final String OPEN = "A container without Docker can open every card";

  private NodeWarnings() {}

  /**
   * Lists them.
   *
   * @param withFindings whether to quote the doctor, who quotes files that not everyone may read
   */
  static List<Warning> of(NodeWatch watch, Survey survey, Books books, boolean withFindings) {
    List<Warning> warnings = new ArrayList<>();
    if (isDriverSilent(watch, survey)) {
      warnings.add(
          Warning.severe(
              "Driver not answering",
              MoreObjects.firstNonNull(survey.driverProblem(), "nvidia-smi is slow to answer.")));
    }
    ofFence(watch.fence()).ifPresent(warnings::add);
    long privileged = watch.privilegedContainers();
    if (privileged > 0) {
      warnings.add(
          Warning.mild(
              Words.count(privileged, "privileged container"),
              "A privileged Docker container can open every card, whatever its grant."));
    }
    watch.totalsProblem().ifPresent(why -> warnings.add(Warning.mild("Count not in step", why)));
    Iterables.concat(survey.problems(), books.catalogue().notices())
        .forEach(problem -> warnings.add(Warning.mild("Notice", problem)));
    if (withFindings) {
      watch.findings().forEach(finding -> ofFinding(finding).ifPresent(warnings::add));
    } else if (watch.doctorFailures() > 0) {
      warnings.add(
          Warning.mild(
              "Doctor: " + Words.count(watch.doctorFailures(), "failure"),
              "Some checks of the node's setup fail. `yarn gpu doctor` lists them there, and so"
                  + " does its page for an administrator."));
    }
    return warnings;
  }

  /** A probe that hangs reports nothing until its timeout, so age counts too. */
  static boolean isDriverSilent(NodeWatch watch, Survey survey) {
    Duration expected = watch.node().settings().pollInterval().plus(survey.probeTime());
    return survey.driverProblem() != null
        || survey
            .answerAge()
            .map(age -> age.compareTo(expected.multipliedBy(2).plusSeconds(5)) > 0)
            .orElse(true);
  }

  private static Optional<Warning> ofFence(FenceChoice choice) {
    String tried = choice.passedOver().stream().map(why -> " " + why).collect(joining());
    switch (choice.fence().kind()) {
      case NONE:
        return Optional.of(
            Warning.severe(
                "No working fence", OPEN + ", and is refused if it asks for one." + tried));
      case ADVISORY:
        return Optional.of(Warning.mild("Advisory isolation", OPEN + "." + tried));
      default:
        return Optional.empty();
    }
  }

  private static Optional<Warning> ofFinding(Finding finding) {
    String title = "Doctor, " + finding.check();
    switch (finding.status()) {
      case FAIL:
        return Optional.of(Warning.severe(title, finding.message()));
      case WARN:
        return Optional.of(Warning.mild(title, finding.message()));
      default:
        return Optional.empty();
    }
  }
}
