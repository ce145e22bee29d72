package io.yarngpu.bench;

import com.google.common.math.Quantiles;
import io.yarngpu.sandbox.support.Io;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.IntStream;

/** Prints results in one form. */
public final class Figures {
  private Figures() {}

  static void heading(String name) {
    System.out.printf("%n%-58s %12s %12s %8s%n", "== " + name, "yarn-gpu", "Hadoop", "ratio");
  }

  /** For a figure where less is better. A ratio above 1 is in our favour. */
  public static void cost(String what, double ours, double hadoop) {
    System.out.printf(
        Locale.ROOT, "%-58s %12.3f %12.3f %7.2fx%n", what, ours, hadoop, hadoop / ours);
  }

  /** For a figure where more is better. */
  public static void gain(String what, double ours, double hadoop) {
    System.out.printf(
        Locale.ROOT, "%-58s %12.3f %12.3f %7.2fx%n", what, ours, hadoop, ours / hadoop);
  }

  /** For a figure that has no ratio. */
  public static void both(String what, double ours, double hadoop) {
    System.out.printf(Locale.ROOT, "%-58s %12.3f %12.3f%n", what, ours, hadoop);
  }

  public static void alone(String what, double ours) {
    System.out.printf(Locale.ROOT, "%-58s %12.3f%n", what, ours);
  }

  public static double percentile(int percent, Collection<Double> samples) {
    return Quantiles.percentiles().index(percent).compute(samples);
  }

  public static double millis(Io.Action work) {
    long start = System.nanoTime();
    Io.run(work);
    return (System.nanoTime() - start) / 1e6;
  }

  static double medianMillis(int runs, Io.Action work) {
    return percentile(50, IntStream.range(0, runs).mapToObj(run -> millis(work)).toList());
  }
}
