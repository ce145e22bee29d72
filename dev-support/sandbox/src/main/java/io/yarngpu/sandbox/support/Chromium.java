package io.yarngpu.sandbox.support;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven through WebDriver. It can reach nothing but loopback. */
public final class Chromium implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final List<String> ARGUMENTS =
      List.of(
          "--headless",
          "--no-sandbox",
          "--disable-gpu",
          "--disable-dev-shm-usage",
          "--hide-scrollbars",
          "--no-proxy-server",
          "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost");

  private final Scratch scratch = Scratch.create();
  private final Process driver;
  private final String session;

  public Chromium() {
    Path log = scratch.folder().resolve("chromedriver.log");
    int port = Ports.free();
    // It listens on loopback only.
    ProcessBuilder command =
        new ProcessBuilder("chromedriver", "--port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    // Chromium leaves folders behind when it is killed.
    command.environment().put("TMPDIR", scratch.folder().toString());
    driver = Io.call(command::start);
    try {
      Waiting.until(
          () -> Io.read(log).contains("started successfully"),
          () -> "chromedriver:\n" + Io.read(log));
      String sessions = "http://127.0.0.1:" + port + "/session";
      Map<String, Object> wanted =
          Map.of(
              "acceptInsecureCerts", true,
              "goog:loggingPrefs", Map.of("browser", "ALL"),
              "goog:chromeOptions", Map.of("args", ARGUMENTS));
      JsonNode opened = send(sessions, Map.of("capabilities", Map.of("alwaysMatch", wanted)));
      session = sessions + "/" + opened.path("sessionId").asText();
    } catch (RuntimeException e) {
      end(driver, scratch);
      throw e;
    }
  }

  private static JsonNode send(String address, Map<String, ?> body) {
    String json = Io.call(() -> JSON.writeValueAsString(body));
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address)).POST(HttpRequest.BodyPublishers.ofString(json));
    return Http.parse(Http.body(Http.send(request))).path("value");
  }

  /** Any WebDriver command, by its path below the session. */
  public JsonNode post(String path, Map<String, ?> body) {
    return send(session + path, body);
  }

  public void visit(URI page) {
    post("/url", Map.of("url", page.toString()));
  }

  /** The expression's value. A promise is waited for. */
  public JsonNode evaluate(String expression, Object... arguments) {
    return post("/execute/sync", Map.of("script", "return " + expression, "args", arguments));
  }

  @Override
  public void close() {
    try {
      Http.send(HttpRequest.newBuilder(URI.create(session)).DELETE());
    } finally {
      end(driver, scratch);
    }
  }

  private static void end(Process driver, Scratch scratch) {
    driver.descendants().forEach(ProcessHandle::destroyForcibly);
    driver.destroyForcibly().onExit().join();
    scratch.close();
  }
}
