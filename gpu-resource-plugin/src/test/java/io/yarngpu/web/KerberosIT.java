package io.yarngpu.web;

import static io.yarngpu.testing.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.config.Keys;
import io.yarngpu.testing.FakeDriver;
import io.yarngpu.testing.Fixtures;
import io.yarngpu.testing.WatchedNode;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpServer2;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.util.YarnVersionInfo;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/**
 * A real KDC, a real ResourceManager, and Hadoop's web server with a node's page on it. A secure
 * NodeManager itself needs Hadoop's native library.
 */
public class KerberosIT {
  @ClassRule public static final TemporaryFolder FOLDER = new TemporaryFolder();

  private static MiniKdc kdc;
  private static String keytab;
  private static WatchedNode watched;
  private static HttpServer2 nodeServer;
  private static ResourceManager resourceManager;
  private static String cluster;
  private static String node;

  @BeforeClass
  public static void start() throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), FOLDER.newFolder());
    kdc.start();
    File keys = new File(FOLDER.getRoot(), "all.keytab");
    kdc.createPrincipal(keys, "yarn/localhost", "HTTP/localhost", "ada", "eve");
    keytab = keys.toString();

    Configuration conf = secure(LocalResourceManager.settings());
    conf.set(YarnConfiguration.RM_PRINCIPAL, "yarn/localhost@" + kdc.getRealm());
    conf.set(YarnConfiguration.RM_KEYTAB, keytab);
    conf.setBoolean(YarnConfiguration.YARN_ACL_ENABLE, true);
    conf.set(YarnConfiguration.YARN_ADMIN_ACL, "yarn");
    conf.set(Keys.CLUSTER_VIEW_INTERVAL, "200ms");
    LocalResourceManager.addPage(conf);
    resourceManager = LocalResourceManager.start(conf);
    cluster = LocalResourceManager.address(conf);

    watched = new WatchedNode(new FakeDriver(2));
    watched.grant(1, "ada", ResourceNames.GPU);
    int port = startNodeServer(0);
    node = "http://localhost:" + port;
    resourceManager
        .getResourceTrackerService()
        .registerNodeManager(
            RegisterNodeManagerRequest.newInstance(
                NodeId.newInstance("localhost", 1),
                port,
                Resource.newInstance(8192, 8),
                YarnVersionInfo.getVersion(),
                ImmutableList.of(),
                ImmutableList.of()));
  }

  private static Configuration secure(Configuration conf) {
    conf.set("hadoop.security.authentication", "kerberos");
    conf.set(
        HttpServer2.FILTER_INITIALIZER_PROPERTY, AuthenticationFilterInitializer.class.getName());
    conf.set("hadoop.http.authentication.type", "kerberos");
    conf.set("hadoop.http.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
    conf.set("hadoop.http.authentication.kerberos.keytab", keytab);
    return conf;
  }

  private static int startNodeServer(int port) throws IOException {
    Configuration conf = secure(new Configuration());
    Mount.schedule(conf, watched.site());
    nodeServer =
        new HttpServer2.Builder()
            .setName("node")
            .setConf(conf)
            .addEndpoint(URI.create("http://localhost:" + port))
            .build();
    nodeServer.start();
    return nodeServer.getConnectorAddress(0).getPort();
  }

  @AfterClass
  public static void stop() throws Exception {
    resourceManager.stop();
    nodeServer.stop();
    watched.close();
    kdc.stop();
  }

  @Test
  public void withoutATicketNothingIsServed() throws IOException {
    for (String daemon : ImmutableList.of(cluster, node)) {
      for (String path : ImmutableList.of("/gpus", "/gpus/api", "/gpus/node.js")) {
        assertThat(LocalResourceManager.status(daemon + path + "?user.name=yarn")).isEqualTo(401);
      }
    }
  }

  @Test
  public void theResourceManagerCollectsWithItsTicketAndEachViewerSeesTheirOwn() throws Exception {
    eventually(() -> assertThat(readAs("ada", cluster)).contains(Fixtures.container(1)));
    assertThat(readAs("ada", node)).contains(Fixtures.container(1));
    for (String daemon : ImmutableList.of(cluster, node)) {
      assertThat(readAs("eve", daemon))
          .contains("\"viewer\":\"eve\"", "\"held\"")
          .doesNotContain("container_");
    }
  }

  @Test
  public void aNodeThatRestartsWithANewCookieSecretIsReadAgain() throws Exception {
    eventually(() -> assertThat(readAs("ada", cluster)).contains(Fixtures.container(1)));
    int port = nodeServer.getConnectorAddress(0).getPort();
    nodeServer.stop();
    watched.grant(2, "ada", ResourceNames.GPU);
    startNodeServer(port);
    eventually(() -> assertThat(readAs("ada", cluster)).contains(Fixtures.container(2)));
  }

  private static String readAs(String user, String daemon) {
    try (ApiClient client = new ApiClient(new Configuration(), false, Duration.ofMinutes(1), 1)) {
      return UserGroupInformation.loginUserFromKeytabAndReturnUGI(user, keytab)
          .doAs((PrivilegedExceptionAction<String>) () -> client.readBrief(daemon).toString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
