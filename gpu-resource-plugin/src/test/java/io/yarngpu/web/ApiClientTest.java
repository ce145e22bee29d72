package io.yarngpu.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.junit.Test;

/** A daemon that answers badly gives a reason, never a hang or a full heap. */
public class ApiClientTest {
  @Test
  public void badRepliesAreExplained() throws IOException {
    assertThat(failure(404, "")).isEqualTo("it does not serve /gpus (HTTP 404)");
    assertThat(failure(401, "")).contains("does not let this user in");
    assertThat(failure(200, "<html>")).isEqualTo("its reply is not JSON");
    assertThat(failure(200, Strings.repeat("[", 5000))).isEqualTo("its reply is not JSON");
    assertThat(failure(200, Strings.repeat(" ", 2 << 20))).contains("limit of 1 MiB");
  }

  @Test
  public void aSilentDaemonTimesOut() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThat(failure(silent.getLocalPort(), Duration.ofMillis(100))).contains("timed out");
    }
  }

  private static String failure(int status, String body) throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/gpus/api",
        exchange -> {
          exchange.sendResponseHeaders(status, 0);
          exchange.getResponseBody().write(body.getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    try {
      return failure(server.getAddress().getPort(), Duration.ofMinutes(1));
    } finally {
      server.stop(0);
    }
  }

  private static String failure(int port, Duration timeout) {
    try (ApiClient client = new ApiClient(new Configuration(false), false, timeout, 1)) {
      return "no failure: " + client.readBrief("http://127.0.0.1:" + port);
    } catch (IOException e) {
      return ApiClient.explain(e);
    }
  }
}
