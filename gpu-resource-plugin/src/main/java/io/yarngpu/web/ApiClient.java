package io.yarngpu.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableMap;
import com.google.common.escape.Escaper;
import com.google.common.net.HttpHeaders;
import com.google.common.net.UrlEscapers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.Map;
import javax.annotation.Nullable;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticatedURL;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Reads a daemon's /gpus/api as this process's Hadoop user. Safe for many threads. */
public final class ApiClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Duration timeout;
  private final int maxMebibytes;
  @Nullable private final SSLFactory ssl;

  /** One for all connections, so that TLS sessions are resumed. */
  @Nullable private final SSLSocketFactory sockets;

  /** Kerberos cookies by daemon. Hadoop's last ten hours by default. */
  private final Map<String, AuthenticatedURL.Token> cookies =
      CacheBuilder.newBuilder()
          .expireAfterWrite(Duration.ofHours(1))
          .<String, AuthenticatedURL.Token>build()
          .asMap();

  /** For NodeManagers. One of 16 cards, each with 1,000 held shares, sends about 5 MiB. */
  public static ApiClient ofNodes(Configuration conf) throws IOException {
    return new ApiClient(conf, YarnConfiguration.useHttps(conf), Duration.ofSeconds(3), 16);
  }

  /** For a ResourceManager. One with 10,000 nodes of 8 held cards sends about 40 MiB. */
  public static ApiClient ofCluster(Configuration conf, boolean https) throws IOException {
    return new ApiClient(conf, https, Duration.ofSeconds(30), 512);
  }

  /**
   * Creates a client, which with HTTPS trusts what ssl-client.xml says.
   *
   * @param timeout for connecting, for each read, and for the whole body
   */
  ApiClient(Configuration conf, boolean https, Duration timeout, int maxMebibytes)
      throws IOException {
    this.timeout = timeout;
    this.maxMebibytes = maxMebibytes;
    this.ssl = https ? new SSLFactory(SSLFactory.Mode.CLIENT, conf) : null;
    try {
      if (ssl != null) {
        ssl.init();
      }
      this.sockets = ssl == null ? null : ssl.createSSLSocketFactory();
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot use the trust store of ssl-client.xml: " + e, e);
    }
  }

  /** A NodeManager's reply without what only its own page shows. */
  public JsonNode readBrief(String node) throws IOException {
    return read(node, ImmutableMap.of("brief", ""));
  }

  /**
   * Returns the reply. An exception's message is fit for an operator.
   *
   * @param daemon such as "https://host:8044"
   */
  public JsonNode read(String daemon, Map<String, String> parameters) throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    Escaper escaper = UrlEscapers.urlFormParameterEscaper();
    // Kerberos authentication ignores the name.
    StringBuilder address =
        new StringBuilder(
            daemon + "/gpus/api?user.name=" + escaper.escape(user.getShortUserName()));
    parameters.forEach(
        (name, value) ->
            address.append('&').append(name).append('=').append(escaper.escape(value)));
    URL url = new URL(address.toString());
    HttpURLConnection connection;
    if (UserGroupInformation.isSecurityEnabled()) {
      boolean hadCookie = cookies.containsKey(daemon);
      connection = openWithKerberos(user, daemon, url);
      if (hadCookie && connection.getResponseCode() / 100 == 4) {
        // The daemon has restarted, and signs its cookies with a new secret.
        connection.disconnect();
        cookies.remove(daemon);
        connection = openWithKerberos(user, daemon, url);
      }
    } else {
      connection = configure((HttpURLConnection) url.openConnection());
    }
    try {
      return parse(connection);
    } finally {
      connection.disconnect();
    }
  }

  private HttpURLConnection openWithKerberos(UserGroupInformation user, String daemon, URL url)
      throws IOException {
    AuthenticatedURL.Token cookie =
        cookies.computeIfAbsent(daemon, any -> new AuthenticatedURL.Token());
    if (!cookie.isSet()) {
      user.checkTGTAndReloginFromKeytab();
    }
    try {
      return user.doAs(
          (PrivilegedExceptionAction<HttpURLConnection>)
              () -> {
                try {
                  return new AuthenticatedURL(null, this::configure).openConnection(url, cookie);
                } catch (AuthenticationException e) {
                  throw new IOException(
                      "it does not let " + user.getUserName() + " in: " + e.getMessage(), e);
                }
              });
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private HttpURLConnection configure(HttpURLConnection connection) {
    connection.setConnectTimeout((int) timeout.toMillis());
    connection.setReadTimeout((int) timeout.toMillis());
    connection.setInstanceFollowRedirects(false);
    // Else a ResourceManager would keep a socket open to every node.
    connection.setRequestProperty(HttpHeaders.CONNECTION, "close");
    if (ssl != null && connection instanceof HttpsURLConnection) {
      ((HttpsURLConnection) connection).setSSLSocketFactory(sockets);
      ((HttpsURLConnection) connection).setHostnameVerifier(ssl.getHostnameVerifier());
    }
    return connection;
  }

  private JsonNode parse(HttpURLConnection connection) throws IOException {
    int status = connection.getResponseCode();
    if (status != HttpURLConnection.HTTP_OK) {
      throw new IOException(meaningOf(status) + " (HTTP " + status + ")");
    }
    Stopwatch reading = Stopwatch.createStarted();
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] buffer = new byte[1 << 13];
    try (InputStream in = connection.getInputStream()) {
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        body.write(buffer, 0, count);
        if (body.size() > maxMebibytes << 20) {
          throw new IOException("its reply is over the limit of " + maxMebibytes + " MiB");
        } else if (reading.elapsed().compareTo(timeout) > 0) {
          throw new SocketTimeoutException("its reply took over " + timeout.toMillis() + " ms");
        }
      }
    }
    try {
      return JSON.readTree(body.toByteArray());
    } catch (JsonProcessingException e) {
      throw new IOException("its reply is not JSON", e);
    }
  }

  private static String meaningOf(int status) {
    switch (status) {
      case HttpURLConnection.HTTP_NOT_FOUND:
        return "it does not serve /gpus";
      case HttpURLConnection.HTTP_UNAUTHORIZED:
      case HttpURLConnection.HTTP_FORBIDDEN:
        return "it does not let this user in";
      default:
        return status / 100 == 3 ? "it redirects, as a standby does" : "it failed";
    }
  }

  /** Why a read failed, in a few words. */
  public static String explain(Exception failure) {
    return failure.getClass() == IOException.class
        ? String.valueOf(failure.getMessage())
        : failure.getClass().getSimpleName() + ": " + failure.getMessage();
  }

  @Override
  public void close() {
    if (ssl != null) {
      ssl.destroy();
    }
  }
}
