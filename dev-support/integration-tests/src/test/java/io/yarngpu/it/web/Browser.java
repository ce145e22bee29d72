package io.yarngpu.it.web;

import static io.yarngpu.sandbox.support.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.yarngpu.it.ClusterRule;
import io.yarngpu.sandbox.cluster.Need;
import io.yarngpu.sandbox.support.Checkout;
import io.yarngpu.sandbox.support.Chromium;
import io.yarngpu.sandbox.support.Io;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.rules.ExternalResource;

/** What the tests do in Chromium. */
final class Browser extends ExternalResource {
  private Chromium chromium;

  @Override
  protected void before() {
    ClusterRule.assume(Need.BROWSER);
    chromium = new Chromium();
  }

  @Override
  protected void after() {
    chromium.close();
  }

  private JsonNode devTools(String command, Map<String, ?> parameters) {
    return chromium.post("/goog/cdp/execute", Map.of("cmd", command, "params", parameters));
  }

  /** Opens the page as a new visitor, whose name simple authentication believes. */
  void open(String user, URI page) {
    chromium.visit(URI.create("about:blank"));
    devTools("Network.clearBrowserCookies", Map.of());
    errors();
    resize(1280, 800);
    chromium.visit(Visitor.as(user, page));
  }

  JsonNode evaluate(String expression, Object... arguments) {
    return chromium.evaluate(expression, arguments);
  }

  /** The visible text of each match. */
  List<String> texts(String selector) {
    JsonNode texts =
        evaluate("[...document.querySelectorAll(arguments[0])].map(e => e.innerText)", selector);
    return Streams.stream(texts).map(JsonNode::asText).toList();
  }

  void awaitText(String selector, String... parts) {
    eventually()
        .untilAsserted(() -> assertThat(String.join("\n", texts(selector))).contains(parts));
  }

  void click(String selector) {
    act(selector, "/click", Map.of());
  }

  void type(String selector, String keys) {
    act(selector, "/value", Map.of("text", keys));
  }

  /** Tries again where a refresh has replaced the element in between. */
  private void act(String selector, String action, Map<String, ?> body) {
    eventually()
        .ignoreExceptionsMatching(failure -> failure.getMessage().contains("stale element"))
        .until(
            () -> {
              JsonNode found =
                  chromium.post("/element", Map.of("using", "css selector", "value", selector));
              return chromium.post("/element/" + found.elements().next().asText() + action, body)
                  != null;
            });
  }

  /** Script errors, failed requests and breaches of the content policy since the last call. */
  List<String> errors() {
    return Streams.stream(chromium.post("/se/log", Map.of("type", "browser")))
        .filter(entry -> entry.get("level").asText().equals("SEVERE"))
        .map(entry -> entry.get("message").asText())
        .toList();
  }

  /** "light" or "dark". */
  void prefer(String scheme) {
    devTools(
        "Emulation.setEmulatedMedia",
        Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
  }

  void seeColours(boolean colours) {
    devTools(
        "Emulation.setEmulatedVisionDeficiency",
        Map.of("type", colours ? "none" : "achromatopsia"));
  }

  void resize(int width, int height) {
    devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Saves the whole page in target/screenshots. */
  void screenshot(String name) {
    resize(
        evaluate("innerWidth").asInt(),
        evaluate("Math.ceil(document.body.getBoundingClientRect().height)").asInt());
    String png = devTools("Page.captureScreenshot", Map.of()).get("data").asText();
    Path folder = Io.folder(Checkout.file("dev-support/integration-tests/target/screenshots"));
    Io.run(() -> Files.write(folder.resolve(name + ".png"), Base64.getDecoder().decode(png)));
  }
}
