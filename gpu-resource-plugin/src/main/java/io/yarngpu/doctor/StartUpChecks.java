package io.yarngpu.doctor;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.yarngpu.health.CardHealth;
import io.yarngpu.isolation.FenceChoice;
import io.yarngpu.node.GpuNode;
import io.yarngpu.node.Survey;
import java.util.List;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpServer2;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The doctor inside a NodeManager. It examines the poller's survey and starts no nvidia-smi. It
 * runs again when the driver's or a card's condition changes, so a repair clears its finding.
 */
public final class StartUpChecks {
  private static final Logger LOG = LoggerFactory.getLogger(StartUpChecks.class);
  private static final String INITIALIZERS = HttpServer2.FILTER_INITIALIZER_PROPERTY;

  /** The page and the metrics tell these from each poll, and would only say them twice. */
  private static final ImmutableSet<String> SHOWN_LIVE =
      ImmutableSet.of(
          DriverChecks.DRIVER, DriverChecks.CARDS, SchedulerChecks.OFFERS, FenceChecks.FENCE);

  private final Configuration conf;

  /** As the operator wrote it: the NodeManager adds to its own copy. */
  private final String initializers;

  @Nullable private List<Object> examined;
  private volatile ImmutableList<Finding> findings = ImmutableList.of();

  public StartUpChecks(Configuration conf) {
    this.conf = conf;
    this.initializers = conf.get(INITIALIZERS, "");
  }

  /** The checks of settings and files that did not pass. */
  public ImmutableList<Finding> findings() {
    return findings.stream()
        .filter(each -> !SHOWN_LIVE.contains(each.check()))
        .collect(toImmutableList());
  }

  /** For one thread at a time, which it may hold for some seconds. */
  public void runIfChanged(GpuNode node, FenceChoice fence) {
    Survey survey = node.survey();
    List<Object> condition = Lists.newArrayList(survey.driverProblem() == null, survey.problems());
    for (CardHealth health : survey.cards()) {
      condition.add(ImmutableList.of(health.fault() == null, health.card().instances()));
    }
    if (condition.equals(examined)) {
      return;
    }
    examined = condition;
    Configuration asWritten = new Configuration(conf);
    asWritten.set(INITIALIZERS, initializers);
    try {
      publish(Doctor.examine(Patient.builder(asWritten, survey).fence(fence).build()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void publish(List<Finding> all) {
    ImmutableList<Finding> latest =
        all.stream().filter(each -> each.status() != Finding.Status.OK).collect(toImmutableList());
    for (Finding finding : latest) {
      if (finding.status() != Finding.Status.NOT_CHECKED && !findings.contains(finding)) {
        LOG.warn(
            "yarn gpu doctor: {} {}: {}", finding.status(), finding.check(), finding.message());
      }
    }
    findings = latest;
  }
}
