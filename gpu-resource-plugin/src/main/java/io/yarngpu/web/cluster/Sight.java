package io.yarngpu.web.cluster;

import io.yarngpu.web.Viewer;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * The applications that one viewer may see. It lasts for one request, so a new ACL acts at once.
 */
final class Sight {
  private final ClusterBooks books;
  private final Viewer viewer;
  private final Map<String, Boolean> decided = new HashMap<>();

  Sight(ClusterBooks books, Viewer viewer) {
    this.books = books;
    this.viewer = viewer;
  }

  boolean sees(Holding holding) {
    return sees(holding.application(), holding.user());
  }

  boolean sees(WaitingApplication application) {
    return sees(application.id().toString(), application.user());
  }

  private boolean sees(String application, String owner) {
    return decided.computeIfAbsent(
        application, id -> books.mayView(viewer, ApplicationId.fromString(id), owner));
  }
}
