package io.yarngpu.it.web;

import static io.yarngpu.it.web.Fleet.ADMIN;
import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.yarngpu.sandbox.app.App;
import io.yarngpu.sandbox.app.Request;
import io.yarngpu.sandbox.cluster.Node;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Http;
import io.yarngpu.sandbox.support.Io;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.RuleChain;

/** Both pages in Chromium, and the commands, metrics and summaries, on one busy cluster. */
public class PagesIT {
  private static final Fleet FLEET = new Fleet();
  private static final Browser BROWSER = new Browser();
  private static final String MARKUP = "<img src=x onerror=alert(1)>\"&amp;";

  @ClassRule
  public static final RuleChain ALL = RuleChain.outerRule(FLEET.yarn).around(FLEET).around(BROWSER);

  private static Node node(int number) {
    return FLEET.cluster().node(number);
  }

  private static void openCluster(String user) {
    BROWSER.open(user, FLEET.clusterPage("/gpus"));
    BROWSER.awaitText("#waiting", "No node fits");
    BROWSER.awaitText("#idle", "A100");
    eventually().until(() -> BROWSER.texts(".tile.stale").isEmpty());
  }

  @Test
  public void clusterPageShowsTotalsTheMapAndWhatNeedsAttention() {
    openCluster(ADMIN);
    BROWSER.awaitText("#models", "H100 80GB HBM3\t\n\t1\t6\t1", "mig-1g-10gb\t\n\t5\t2\t0");
    BROWSER.awaitText("#sick", node(0).id().toString(), "2 uncorrectable ECC errors");
    BROWSER.awaitText("#idle", "grace", FLEET.graces.id().toString(), "50.8 GiB");
    assertThat(BROWSER.texts("#waiting tbody tr"))
        .satisfiesExactly(
            row -> assertThat(row).contains("pretrain-70b", "No node fits", "needs 8", "has 7"),
            row -> assertThat(row).contains("sweep", "linus", "5 GPUs", "are busy"));
    assertThat(BROWSER.texts(".tile .square")).hasSize(22).contains("✕", "z", "2/7");
    BROWSER.awaitText(".tile", "Advisory isolation");
    assertLooksRight("cluster");
  }

  @Test
  public void nodePageShowsCardsChartsHoldersAndTopology() {
    BROWSER.open(ADMIN, node(1).web("/gpus"));
    String container = FLEET.notebook.container().id().toString();
    BROWSER.awaitText(
        ".panel.idle", "Held but idle", "grace", container, "50.8 / 80 GiB", "°C", " W");
    assertThat(BROWSER.texts(".panel")).hasSize(6);
    assertThat(BROWSER.texts(".panel .squares .held"))
        .hasSize(2)
        .allMatch(chip -> chip.contains("1g.10gb"));
    assertThat(
            BROWSER.evaluate("document.querySelectorAll('.panel.idle path.line').length").asInt())
        .isEqualTo(2);
    BROWSER.awaitText("#topology", "GPU 0\t·\tNV4\tNODE\tNODE\tSYS");
    assertLooksRight("node");
    for (JsonNode link :
        BROWSER.evaluate("[...document.querySelectorAll('.panel.idle a')].map(a => a.href)")) {
      assertThat(Http.page(Visitor.as(ADMIN, URI.create(link.asText()))))
          .containsAnyOf(container, FLEET.graces.id().toString());
    }

    BROWSER.open(ADMIN, node(0).web("/gpus"));
    BROWSER.awaitText(".panel.sick", "Out of service", "ECC", FLEET.sickCard().uuid());
    BROWSER.screenshot("node-sick");
    BROWSER.open(ADMIN, node(2).web("/gpus"));
    BROWSER.awaitText("#notices", "Advisory isolation");
    BROWSER.awaitText(".panel", "share 4", "linus");
    BROWSER.screenshot("node-shares");
  }

  /** No error, no outside request, both schemes, and no sideways scrolling on a phone. */
  private static void assertLooksRight(String name) {
    String background = "getComputedStyle(document.body).backgroundColor";
    BROWSER.prefer("dark");
    String dark = BROWSER.evaluate(background).asText();
    BROWSER.screenshot(name + "-dark");
    BROWSER.prefer("light");
    assertThat(BROWSER.evaluate(background).asText()).isNotEqualTo(dark);
    BROWSER.screenshot(name);
    BROWSER.seeColours(false);
    BROWSER.screenshot(name + "-grey");
    BROWSER.seeColours(true);
    BROWSER.resize(400, 800);
    assertThat(BROWSER.evaluate("document.documentElement.scrollWidth").asInt()).isEqualTo(400);
    BROWSER.screenshot(name + "-phone");

    assertThat(BROWSER.errors()).isEmpty();
    String origin = BROWSER.evaluate("location.origin").asText();
    assertThat(BROWSER.evaluate("performance.getEntriesByType('resource').map(each => each.name)"))
        .isNotEmpty()
        .allMatch(address -> address.asText().startsWith(origin + "/gpus/"));
  }

  @Test
  public void classicNavigationLeadsToThePages() {
    for (URI classic : List.of(FLEET.clusterPage("/cluster"), node(0).web("/node"))) {
      BROWSER.open(ADMIN, classic);
      // The NodeManager's menu opens on its first section, which is the ResourceManager's.
      BROWSER.evaluate("document.querySelector('#nav li > a[href=\"/gpus\"]').click()");
      BROWSER.awaitText("#freshness", "viewing as " + ADMIN);
    }
  }

  @Test
  public void filtersAndSortsLastOverARefresh() {
    openCluster(ADMIN);
    BROWSER.click("#sort option[value=free]");
    eventually().until(() -> BROWSER.texts(".tile").get(3).contains("H100"));
    BROWSER.click("#sort option[value=trouble]");
    eventually().until(() -> BROWSER.texts(".tile").get(0).contains("H100"));
    BROWSER.click("#waiting-2");
    BROWSER.click("#waiting-2");
    assertThat(BROWSER.texts("#waiting tbody td:nth-child(3)")).containsExactly("linus", "grace");

    BROWSER.click("#show option[value=idle]");
    awaitTiles(node(1));
    BROWSER.click("#show option[value='']");
    BROWSER.type("#find", FLEET.adas.id().toString());
    awaitTiles(node(0), node(1));
    BROWSER.click("#model option[value*=H100]");
    FLEET.load(FLEET.training, 55, 71_000);
    BROWSER.awaitText(".tile .square", "55");
    FLEET.load(FLEET.training, 91, 71_000);
    BROWSER.awaitText(".tile .square", "91");
    assertThat(BROWSER.texts(".tile h3")).containsExactly(node(0).id().toString());
    assertThat(BROWSER.evaluate("location.hash").asText())
        .contains("find=application_", "sort=trouble");

    String address = BROWSER.evaluate("location.hash").asText();
    BROWSER.open(ADMIN, FLEET.clusterPage("/gpus" + address));
    awaitTiles(node(0));
    BROWSER.awaitText("#shown", "1 of 4");
  }

  private static void awaitTiles(Node... nodes) {
    eventually()
        .untilAsserted(
            () ->
                assertThat(BROWSER.texts(".tile h3"))
                    .containsExactlyInAnyOrderElementsOf(
                        Stream.of(nodes).map(node -> node.id().toString()).toList()));
  }

  @Test
  public void aTableOfCardsIsSortedByItsHeadings() {
    FLEET.load(FLEET.training, 0, 71_000);
    try {
      openCluster(ADMIN);
      BROWSER.awaitText("#idle", "ada");
      String firstHolder = "#idle tbody tr:first-child td:last-child";
      BROWSER.click("#idle-5");
      BROWSER.awaitText("#idle th[aria-sort=ascending]", "Holder");
      BROWSER.awaitText(firstHolder, "ada");
      BROWSER.click("#idle-5");
      BROWSER.awaitText(firstHolder, "grace");
    } finally {
      FLEET.load(FLEET.training, 91, 71_000);
    }
    eventually().until(() -> BROWSER.texts("#idle tbody tr").size() == 1);
  }

  @Test
  public void aQueryThatCannotBeUsedIsRefused() {
    HttpResponse<String> reply =
        Http.send(HttpRequest.newBuilder(FLEET.clusterPage("/gpus/api?limit=many")));

    assertThat(reply.statusCode()).isEqualTo(400);
    assertThat(Http.parse(reply.body()).get("error").asText()).startsWith("limit must be");
  }

  @Test
  public void holdersAreShownOnlyAsTheAclsAllow() {
    String adas = FLEET.adas.id().toString();
    String graces = FLEET.graces.id().toString();
    openCluster("mallory");
    BROWSER.awaitText("#idle", "hidden by ACLs");
    for (URI api : List.of(FLEET.clusterPage("/gpus/api"), node(1).web("/gpus/api"))) {
      assertThat(Visitor.json(ADMIN, api).toString()).contains(adas, graces);
      assertThat(Visitor.json("ada", api).toString())
          .contains(adas)
          .doesNotContain(graces, "grace");
      for (JsonNode outsider : List.of(Visitor.json("mallory", api), Http.json(api))) {
        assertThat(outsider.toString())
            .contains("\"held\"")
            .doesNotContain(
                "application_", "container_", "\"ada\"", "grace", "pretrain", "Doctor, ");
      }
    }
  }

  @Test
  public void namesStayText() {
    String uuid = FLEET.t4s.card(0).uuid();
    node(2).yarn("gpu", "drain", uuid, "--reason", MARKUP).checkedOut();
    try (App app = App.start(FLEET.cluster(), "eve", each -> each.setApplicationName(MARKUP))) {
      app.submit(Request.gpus(7));
      openCluster(ADMIN);
      BROWSER.awaitText("#waiting", MARKUP);
      BROWSER.awaitText("#sick", MARKUP);
      assertThat(BROWSER.texts("img")).isEmpty();
      BROWSER.open(ADMIN, node(2).web("/gpus"));
      BROWSER.awaitText(".panel.sick", MARKUP);
      assertThat(BROWSER.texts("img")).isEmpty();
    } finally {
      node(2).yarn("gpu", "resume", uuid).checkedOut();
    }
    awaitGone("onerror");
  }

  private static void awaitGone(String text) {
    eventually()
        .until(
            () -> !Visitor.json(ADMIN, FLEET.clusterPage("/gpus/api")).toString().contains(text));
  }

  @Test
  public void aFrozenNodeManagerIsMarkedStaleAndStallsNothing() {
    openCluster(ADMIN);
    String pid = String.valueOf(node(3).daemon().pid());
    Command.run("kill", "-STOP", pid).checkedOut();
    try {
      FLEET.load(FLEET.training, 44, 71_000);
      BROWSER.awaitText(".tile .square", "44");
      FLEET.load(FLEET.training, 91, 71_000);
      BROWSER.awaitText(".tile.stale", node(3).id().toString(), "Stale");
      BROWSER.awaitText("#models", "NVIDIA A10\t\n\t0\t0\t0\t4");
      BROWSER.screenshot("cluster-stale");
    } finally {
      Command.run("kill", "-CONT", pid).checkedOut();
    }
    eventually().until(() -> BROWSER.texts(".tile.stale").isEmpty());
  }

  @Test
  public void statusPrintsTheSame() {
    openCluster(ADMIN);
    Command status = node(0).yarn("gpu", "status");
    assertThat(status.exitCode()).as(status.err()).isEqualTo(1);
    assertThat(status.out())
        .containsPattern("H100 80GB HBM3 +yarn.io/gpu +1 +6 +1 +0")
        .containsPattern("grace .* NO NODE FITS")
        .containsPattern(FLEET.sickCard().uuid() + " .*ECC")
        .containsPattern("Held but idle\n.*\n.* grace container_")
        .contains("Advisory isolation", "can open every card");
    System.out.println(status.out());

    Command filtered = node(0).yarn("gpu", "status", "--show", "idle", "--find", "GRACE &");
    assertThat(filtered.out()).contains("No node matches");
    assertThat(node(0).yarn("gpu", "status", "--show", "idle", "--find", "GRACE").out())
        .contains(node(1).id().toString())
        .doesNotContain(node(0).id().toString());
    assertThat(node(0).yarn("gpu", "status", "--sort", "colour").exitCode()).isEqualTo(2);
  }

  @Test
  public void doctorPassesAWorkingNodeAndTheNodeManagerLogsWhatFails() {
    Command working = node(3).yarn("gpu", "doctor");
    assertThat(working.exitCode()).as(working.out() + working.err()).isZero();
    assertThat(working.out()).doesNotContain("WARN", "FAIL", "not checked");
    System.out.println(working.out());

    Command sick = node(0).yarn("gpu", "doctor");
    assertThat(sick.exitCode()).isEqualTo(1);
    assertThat(sick.out().lines().filter(line -> line.startsWith("FAIL")))
        .singleElement()
        .asString()
        .contains("ECC");
    node(0).daemon().awaitLog("yarn gpu doctor: FAIL cards");
    node(2).daemon().awaitLog("yarn gpu doctor: WARN fence");
  }

  @Test
  public void promCarriesEachCardsHolderAndEveryMetricOfTheAlertRules() {
    String prom =
        eventually()
            .until(
                () -> Http.page(node(0).web("/prom")),
                text -> text.matches("(?s).*healthy\\{[^\n]*} 0\n.*"));
    String holder =
        "container=\"%s\",application=\"%s\",user=\"ada\""
            .formatted(FLEET.training.container().id(), FLEET.adas.id());
    assertThat(prom.lines().filter(line -> line.startsWith("yarn_gpu_card_utilization_percent")))
        .hasSize(8)
        .filteredOn(line -> line.contains(holder))
        .hasSize(6);
    assertThat(prom).containsPattern("yarn_gpu_node_grants\\{.*} 1\n");
    assertThat(
            Pattern.compile("yarn_gpu_\\w+")
                .matcher(Io.read(Checkout.file("conf/prometheus-alerts.yml")))
                .results()
                .map(MatchResult::group))
        .isNotEmpty()
        .allSatisfy(metric -> assertThat(prom).contains("\n" + metric + "{"));
  }
}
