package io.yarngpu.web.cluster;

import io.yarngpu.web.Site;
import io.yarngpu.web.Viewer;
import java.time.Duration;
import java.util.Map;

/** The ResourceManager's /gpus/api. */
final class ClusterSite implements Site {
  private final Collector collector;
  private final ClusterBooks books;

  ClusterSite(Collector collector, ClusterBooks books) {
    this.collector = collector;
    this.books = books;
  }

  @Override
  public Daemon daemon() {
    return Daemon.RESOURCE_MANAGER;
  }

  @Override
  public Reply reply(Viewer viewer, Map<String, String> parameters) {
    Query query = Query.of(parameters);
    return json -> {
      Roster roster = collector.roster();
      Duration interval = collector.interval();
      Duration maxAge = interval.multipliedBy(3).plusSeconds(3);
      Sight sight = new Sight(books, viewer);
      json.writeStartObject();
      json.writeStringField("viewer", viewer.user().getShortUserName());
      json.writeNumberField("pollSeconds", interval.toMillis() / 1000.0);
      json.writeBooleanField("stale", roster.age().compareTo(maxAge) > 0);
      new FleetJson(json, sight)
          .write(new FleetView(roster, collector::contact, maxAge, query, sight), roster);
      json.writeEndObject();
    };
  }
}
