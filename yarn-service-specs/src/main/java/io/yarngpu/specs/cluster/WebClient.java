package io.yarngpu.specs.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.io.ByteStreams;
import com.google.common.net.UrlEscapers;
import io.yarngpu.specs.document.Documents;
import io.yarngpu.specs.document.Findings;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URL;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.client.AuthenticatedURL;
import org.apache.hadoop.security.authentication.client.AuthenticationException;
import org.apache.hadoop.security.authentication.client.ConnectionConfigurator;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.yarn.conf.HAUtil;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.util.RMHAUtils;
import org.apache.hadoop.yarn.webapp.util.WebAppUtils;

/** Talks JSON to the daemons' web servers, as the current user. */
final class WebClient {
  private static final int CONNECT_MILLIS = 3_000;
  private static final int READ_MILLIS = 5_000;
  private static final int SUBMIT_MILLIS = 120_000;

  private final Configuration conf;

  WebClient(Configuration conf) {
    this.conf = conf;
  }

  /**
   * Has this process trust what ssl-client.xml does. It changes the JVM's default because Hadoop's
   * service client offers no other way.
   */
  void trustTheCluster() {
    if (!YarnConfiguration.useHttps(conf)) {
      return;
    }
    SSLFactory ssl = new SSLFactory(SSLFactory.Mode.CLIENT, conf);
    try {
      ssl.init();
      HttpsURLConnection.setDefaultSSLSocketFactory(ssl.createSSLSocketFactory());
      HttpsURLConnection.setDefaultHostnameVerifier(ssl.getHostnameVerifier());
    } catch (IOException | GeneralSecurityException e) {
      throw new ClusterException("cannot use the trust store of ssl-client.xml", e);
    }
  }

  /** Each ResourceManager's address, since any of them may be the active one. */
  List<String> resourceManagers() {
    if (!HAUtil.isHAEnabled(conf)) {
      return ImmutableList.of(WebAppUtils.getRMWebAppURLWithScheme(conf));
    }
    return Lists.transform(
        RMHAUtils.getRMHAWebappAddresses(new YarnConfiguration(conf)), this::withScheme);
  }

  String withScheme(String address) {
    return address.contains("://") ? address : WebAppUtils.getHttpSchemePrefix(conf) + address;
  }

  /** The reply, unless there is none or it is not JSON. Callers go on without it. */
  Optional<Node> get(String url) {
    try (InputStream body = open(url, READ_MILLIS).getInputStream()) {
      return parse(new String(ByteStreams.toByteArray(body), UTF_8));
    } catch (IOException | AuthenticationException e) {
      return Optional.empty();
    }
  }

  /** A daemon's JSON object, unless the text is something else. */
  static Optional<Node> parse(String text) {
    try {
      return Optional.of(new Documents(new Findings()).parse("reply", text).get(0))
          .filter(Node::isMapping);
    } catch (Problem notJson) {
      return Optional.empty();
    }
  }

  /** Posts to the active ResourceManager. */
  void post(String path, String json) {
    String base =
        resourceManagers().stream()
            .filter(
                address ->
                    get(address + "/ws/v1/cluster/info")
                        .map(info -> info.get("clusterInfo", "haState").textOr("").equals("ACTIVE"))
                        .orElse(false))
            .findFirst()
            .orElseThrow(
                () -> new ClusterException("no ResourceManager answers at " + resourceManagers()));
    try {
      HttpURLConnection connection = open(base + path, SUBMIT_MILLIS);
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json;charset=utf-8");
      try (OutputStream body = connection.getOutputStream()) {
        body.write(json.getBytes(UTF_8));
      }
      if (connection.getResponseCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
        InputStream error = connection.getErrorStream();
        String reply = error == null ? "" : new String(ByteStreams.toByteArray(error), UTF_8);
        throw new ClusterException(
            "the ResourceManager refused the service: "
                + parse(reply)
                    .map(status -> status.get("diagnostics").textOr(reply))
                    .orElse("HTTP " + connection.getResponseCode()));
      }
    } catch (IOException | AuthenticationException e) {
      throw new ClusterException("the service could not be sent to " + base, e);
    }
  }

  private HttpURLConnection open(String url, int readMillis)
      throws IOException, AuthenticationException {
    ConnectionConfigurator settings =
        connection -> {
          connection.setConnectTimeout(CONNECT_MILLIS);
          connection.setReadTimeout(readMillis);
          connection.setRequestProperty("Accept", "application/json");
          return connection;
        };
    if (UserGroupInformation.isSecurityEnabled()) {
      return new AuthenticatedURL(null, settings)
          .openConnection(new URL(url), new AuthenticatedURL.Token());
    }
    String user =
        UrlEscapers.urlFormParameterEscaper()
            .escape(UserGroupInformation.getCurrentUser().getShortUserName());
    return settings.configure(
        (HttpURLConnection)
            new URL(url + (url.contains("?") ? "&" : "?") + "user.name=" + user).openConnection());
  }
}
