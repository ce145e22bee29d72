package io.yarngpu.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;

/**
 * A real node's /gpus/api, turned into that of another node. Copies that were alike would compress
 * far better than a fleet's reports do.
 */
final class SimulatedReport {
  private static final int USERS = 200;
  private static final double IDLE_SHARE = 0.1;
  private static final double SICK_SHARE = 0.01;

  private SimulatedReport() {}

  /** The node has its own UUIDs, readings, and an application that holds all its cards. */
  static String of(JsonNode real, int node) {
    Random random = new Random(new Random(node).nextLong());
    JsonNode report = real.deepCopy();
    Map<String, String> uuids = new HashMap<>();
    for (JsonNode each : report.path("cards")) {
      String uuid = "GPU-" + new UUID(random.nextLong(), random.nextLong());
      uuids.put(each.path("uuid").asText(), uuid);
      boolean idle = random.nextDouble() < IDLE_SHARE;
      boolean sick = random.nextDouble() < SICK_SHARE;
      ((ObjectNode) each)
          .put("uuid", uuid)
          .put("sick", sick)
          .put("reason", sick ? "It has 2 uncorrectable ECC errors." : null)
          .put("idle", idle)
          .put("idleSeconds", idle ? random.nextInt(600, 86_400) : 0)
          .put("utilizationPercent", idle ? 0 : random.nextInt(5, 101))
          .put("usedMemoryMiB", random.nextInt(80_000));
    }
    ApplicationId application = ApplicationId.newInstance(1_700_000_000_000L, node);
    ApplicationAttemptId attempt = ApplicationAttemptId.newInstance(application, 1);
    String user = "user" + random.nextInt(USERS);
    int containers = 0;
    for (JsonNode lease : report.path("leases")) {
      ((ObjectNode) lease)
          .put("application", application.toString())
          .put("container", ContainerId.newContainerId(attempt, ++containers).toString())
          .put("user", user);
      for (JsonNode unit : lease.path("units")) {
        ((ObjectNode) unit).put("card", uuids.get(unit.path("card").asText()));
      }
    }
    return report.toString();
  }
}
