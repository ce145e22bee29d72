package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;

import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Job;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.cluster.NodeSpec;
import io.yarngpu.sandbox.machine.Card;
import io.yarngpu.sandbox.machine.Fault;
import io.yarngpu.sandbox.machine.Machine;
import io.yarngpu.sandbox.machine.Model;
import io.yarngpu.sandbox.machine.Topology;
import io.yarngpu.sandbox.support.Users;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.junit.rules.ExternalResource;

/** Four unlike nodes at work, with a sick card, an idle one, and two applications that wait. */
final class Fleet extends ExternalResource {
  static final String ADMIN = Users.jobUser();
  static final String MIG = "yarn.io/mig-1g-10gb";
  static final String SHARE = "yarn.io/gpu-share";

  final Machine h100s = Machine.of(8, Model.H100).topology(Topology.NVSWITCH);
  final Machine a100s = Machine.of(6, Model.A100).topology(Topology.NVLINK_PAIRS);
  final Machine t4s = Machine.of(4, Model.T4);
  final Machine a10s = Machine.of(4, Model.A10);
  final ClusterRule yarn;

  App adas;
  App graces;
  Job training;
  Job notebook;

  Fleet() {
    a100s
        .card(5)
        .setMigLayout("1g.10gb", "1g.10gb", "1g.10gb", "1g.10gb", "1g.10gb", "1g.10gb", "1g.10gb");
    yarn =
        new ClusterRule(
            new ClusterSpec()
                .needs(Need.BROWSER, Need.BUBBLEWRAP, Need.ROOT)
                .resourceTypes(MIG, SHARE)
                .set("yarn.acl.enable", true)
                .set("yarn.scheduler.capacity.root.acl_administer_queue", ADMIN)
                .set("hadoop.prometheus.endpoint.enabled", true)
                .setGpu("poll-interval", "500ms")
                .setGpu("clean-polls", 1)
                .setGpu("idle-after", "3s")
                .setGpu("cluster-view-interval", "500ms")
                .node(NodeSpec.of(h100s))
                .node(NodeSpec.of(a100s).linuxExecutor())
                .node(
                    NodeSpec.of(t4s)
                        .setGpu("shared-devices", "2=4,3=4")
                        .setGpu("isolation", "advisory"))
                .node(NodeSpec.of(a10s)));
  }

  Cluster cluster() {
    return yarn.cluster();
  }

  URI clusterPage(String path) {
    return cluster().resourceManager().web(path);
  }

  App app(String user, String name) {
    return yarn.closeLater(
        App.start(cluster(), user, submission -> submission.setApplicationName(name)));
  }

  @Override
  protected void before() {
    adas = app("ada", "llama-finetune");
    graces = app("grace", "notebook");
    App serving = app("linus", "embedding-server");
    training = adas.submit(Request.gpus(6).on(cluster().node(0)));
    notebook = graces.submit(Request.gpus(1).on(cluster().node(1)));
    Job evaluation = adas.submit(Request.gpus(2).on(cluster().node(1)));
    Job inference = serving.submit(Request.gpus(1).on(cluster().node(3)));
    List<Job> parts = new ArrayList<>(serving.submit(2, Request.of(MIG, 1)));
    parts.addAll(serving.submit(3, Request.of(SHARE, 1)));
    load(training, 91, 71_000);
    load(evaluation, 62, 38_000);
    load(inference, 34, 9_000);
    load(notebook, 0, 52_000);
    parts.forEach(Job::report);
    t4s.card(2).setLoad(45, 6_000);
    t4s.card(3).setLoad(20, 3_000);
    a100s.card(5).setLoad(30, 14_000);

    // It fits the largest node until one of that node's cards fails.
    app("grace", "pretrain-70b").submit(Request.gpus(8));
    app("linus", "sweep").submit(2, Request.gpus(5));
    eventually()
        .until(() -> Visitor.json(ADMIN, clusterPage("/gpus/api")).get("waiting").size() == 2);
    sickCard().fail(Fault.ECC);
  }

  Card sickCard() {
    List<String> held = training.report().uuids();
    return h100s.cards().stream()
        .filter(card -> !held.contains(card.uuid()))
        .findFirst()
        .orElseThrow();
  }

  void load(Job job, int percent, int usedMiB) {
    int spread = 0;
    for (String uuid : job.report().uuids()) {
      job.container()
          .node()
          .machine()
          .card(uuid)
          .setLoad(percent == 0 ? 0 : percent + spread++ * 5 % 8, usedMiB);
    }
  }
}
