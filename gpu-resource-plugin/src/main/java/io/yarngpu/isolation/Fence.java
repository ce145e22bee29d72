package io.yarngpu.isolation;

import com.google.common.collect.ImmutableMap;
import io.yarngpu.allocation.Refusal;
import io.yarngpu.allocation.Unit;
import io.yarngpu.node.Survey;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Keeps a container without Docker to its grant. Each call is given the grant's GPU units. */
public interface Fence {
  /** The ways of fencing, best first. */
  enum Kind {
    CGROUP,
    BUBBLEWRAP,
    /** Only well-behaved programs keep to their grant. */
    ADVISORY,
    /** Containers that ask for GPUs are refused. */
    NONE;

    /** Whether a container cannot open the other cards, whatever it tries. */
    public boolean isEnforced() {
      return this == CGROUP || this == BUBBLEWRAP;
    }
  }

  Kind kind();

  /** Refuses a grant that this fence could not enforce. */
  void admit(List<Unit> units, Survey survey) throws Refusal;

  /** Variables for the launch script, which is written once. They may refer to the preamble's. */
  default Map<String, String> variables() {
    return ImmutableMap.of();
  }

  /** Shell lines to run before the launch script, made anew for each launch. */
  default String preamble(List<Unit> units, Survey survey) throws Refusal, IOException {
    return "";
  }
}
