package io.yarngpu.web.cluster;

import com.google.auto.value.AutoValue;
import java.time.Duration;
import javax.annotation.Nullable;

/** How asking one NodeManager has gone. */
@AutoValue
abstract class Contact {
  static final Contact NONE =
      new AutoValue_Contact(false, NodeDigest.EMPTY, 0, "it has not answered yet", false);

  /** Whether it has ever answered. */
  abstract boolean hasReport();

  /** The latest reply, however old. */
  abstract NodeDigest digest();

  /** When that came, on the clock of {@link System#nanoTime}. */
  abstract long answeredNanos();

  /** Why the latest request got no reply, or null if it got one. */
  @Nullable
  abstract String error();

  /** Whether the latest request failed. */
  abstract boolean failing();

  static Contact answered(NodeDigest digest) {
    return new AutoValue_Contact(true, digest, System.nanoTime(), null, false);
  }

  final Contact thenFailed(String why) {
    return new AutoValue_Contact(hasReport(), digest(), answeredNanos(), why, true);
  }

  final Duration age() {
    return Duration.ofNanos(System.nanoTime() - answeredNanos());
  }

  final boolean showedCards() {
    return digest().cards() > 0;
  }

  /** For a node that has shown no cards. */
  final String whyNoCards() {
    return hasReport() ? digest().driverProblem() : "No report: " + error();
  }
}
