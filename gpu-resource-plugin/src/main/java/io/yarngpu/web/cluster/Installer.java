package io.yarngpu.web.cluster;

import io.yarngpu.web.ApiClient;
import io.yarngpu.web.Mount;
import io.yarngpu.web.WebSettings;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.RMWebAppUtil;

/** Wires the cluster's page into a ResourceManager. */
public final class Installer {
  private Installer() {}

  /** Does nothing the second time: each return to standby builds the processors anew. */
  public static void install(ResourceManager resourceManager) throws IOException {
    Configuration conf = resourceManager.getConfig();
    if (Mount.isScheduled(conf)) {
      return;
    }
    ApiClient client = ApiClient.ofNodes(conf);
    ClusterBooks books = new ResourceManagerBooks(resourceManager);
    Collector collector =
        new Collector(books, client::readBrief, WebSettings.CLUSTER_VIEW_INTERVAL.from(conf));
    if (!UserGroupInformation.isSecurityEnabled()) {
      // Without Kerberos, Hadoop adds its authentication only to an untouched list of initializers.
      // So it decides now, by its own rule, before we touch the list.
      RMWebAppUtil.setupSecurityAndFilters(conf, null);
    }
    Mount.schedule(conf, new ClusterSite(collector, books));
    resourceManager.registerServiceListener(
        service -> {
          if (service.isInState(Service.STATE.STARTED)) {
            collector.start();
          } else if (service.isInState(Service.STATE.STOPPED)) {
            collector.close();
            client.close();
          }
        });
  }
}
