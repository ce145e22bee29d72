package io.yarngpu.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpServer2;
import org.apache.hadoop.security.AuthenticationFilterInitializer;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.junit.Test;

/**
 * Installing the page must leave a ResourceManager that refuses nameless requests refusing them.
 */
public class OpenDoorIT {
  private static final String FILTERS = HttpServer2.FILTER_INITIALIZER_PROPERTY;
  private static final String DEFAULT_FILTER = "org.apache.hadoop.http.lib.StaticUserWebFilter";
  private static final String REST = "/ws/v1/cluster/apps";

  /** Shows that the other test can fail. */
  @Test
  public void appendingToTheFiltersByHandOpensTheRestApi() throws IOException {
    Configuration conf = refusingTheNameless(DEFAULT_FILTER + "," + Mount.class.getName());
    try (ResourceManager running = LocalResourceManager.start(conf)) {
      assertThat(LocalResourceManager.status(LocalResourceManager.address(conf) + REST))
          .isEqualTo(200);
    }
  }

  @Test
  public void thePagesOwnSettingKeepsEveryDoorShut() throws IOException {
    for (String filters :
        ImmutableList.of(DEFAULT_FILTER, "", AuthenticationFilterInitializer.class.getName())) {
      Configuration conf = refusingTheNameless(filters);
      LocalResourceManager.addPage(conf);
      try (ResourceManager running = LocalResourceManager.start(conf)) {
        for (String path : ImmutableList.of(REST, "/cluster", "/conf", "/gpus", "/gpus/api")) {
          String url = LocalResourceManager.address(conf) + path;
          assertThat(LocalResourceManager.status(url))
              .as("%s with %s", path, filters)
              .isEqualTo(401);
          assertThat(LocalResourceManager.status(url + "?user.name=ada"))
              .as("%s with %s", path, filters)
              .isEqualTo(200);
        }
      }
    }
  }

  private static Configuration refusingTheNameless(String filters) throws IOException {
    Configuration conf = LocalResourceManager.settings();
    conf.set(FILTERS, filters);
    conf.setBoolean("hadoop.http.authentication.simple.anonymous.allowed", false);
    return conf;
  }
}
