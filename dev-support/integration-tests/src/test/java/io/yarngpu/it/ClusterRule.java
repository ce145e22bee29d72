package io.yarngpu.it;

import static org.junit.Assume.assumeTrue;

import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Service;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Io;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.junit.rules.ExternalResource;
import org.junit.rules.TestRule;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/**
 * Runs a cluster for a class or for one test, and skips where this machine cannot. The logs are
 * kept in target/cluster-logs.
 */
public final class ClusterRule implements TestRule {
  private final ClusterSpec spec;
  private final Deque<AutoCloseable> applications = new ArrayDeque<>();
  private Cluster cluster;

  public ClusterRule(ClusterSpec spec) {
    this.spec = spec;
  }

  /** Skips the calling test unless this machine has what it needs. */
  public static void assume(Need need) {
    skipIfPresent(need.shortfall());
  }

  private static void skipIfPresent(Optional<String> shortfall) {
    assumeTrue(shortfall.orElse(""), shortfall.isEmpty());
  }

  @Override
  public Statement apply(Statement tests, Description description) {
    String name = description.getDisplayName().replaceAll("io\\.yarngpu\\.it\\.", "");
    Path logs = Checkout.file("dev-support/integration-tests/target/cluster-logs");
    return new Statement() {
      @Override
      public void evaluate() throws Throwable {
        skipIfPresent(spec.shortfall());
        try (Cluster started = spec.start()) {
          cluster = started;
          try {
            tests.evaluate();
            closeApplications();
          } finally {
            started.saveLogs(logs.resolve(name.replaceAll("[^\\w.]+", "-")));
          }
        }
      }
    };
  }

  public Cluster cluster() {
    return cluster;
  }

  /** The cluster's only node. */
  public Node node() {
    return cluster.node();
  }

  /** Starts an application that {@link #cleanUp} will end. */
  public App app() {
    return closeLater(App.start(cluster));
  }

  /** Launches a service that {@link #cleanUp} will destroy. */
  public Service launch(String name, Path file) {
    return closeLater(Service.launch(cluster, name, file));
  }

  public Service launch(String name, String json) {
    return closeLater(Service.launch(cluster, name, json));
  }

  public <T extends AutoCloseable> T closeLater(T application) {
    applications.push(application);
    return application;
  }

  /** A rule for each test of a class that shares the cluster: it leaves the nodes empty. */
  public TestRule cleanUp() {
    return new ExternalResource() {
      @Override
      protected void after() {
        closeApplications();
        cluster.nodes().forEach(Node::awaitEmpty);
      }
    };
  }

  private void closeApplications() {
    while (!applications.isEmpty()) {
      Io.run(applications.pop()::close);
    }
  }
}
