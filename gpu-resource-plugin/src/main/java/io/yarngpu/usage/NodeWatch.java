package io.yarngpu.usage;

import com.google.common.collect.ImmutableList;
import io.yarngpu.doctor.Finding;
import io.yarngpu.isolation.FenceChoice;
import io.yarngpu.node.GpuNode;
import java.util.Optional;

/** All that the page and the metrics may read of a node. No method blocks or does I/O. */
public interface NodeWatch {
  GpuNode node();

  History history();

  FenceChoice fence();

  long refusals();

  /** Docker containers that can open every card, whatever their grant. */
  long privilegedContainers();

  /** Why the ResourceManager cannot be told of changes. */
  Optional<String> totalsProblem();

  /** The doctor's checks of settings and files that did not pass. */
  ImmutableList<Finding> findings();

  default long doctorFailures() {
    return findings().stream().filter(finding -> finding.status() == Finding.Status.FAIL).count();
  }
}
