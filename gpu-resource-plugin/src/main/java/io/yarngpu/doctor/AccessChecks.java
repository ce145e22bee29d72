package io.yarngpu.doctor;

import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.http.HttpServer2;
import org.apache.hadoop.security.HadoopKerberosName;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authorize.AccessControlList;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Who may do what: the NodeManager at the ResourceManager, and viewers at the pages. */
final class AccessChecks {
  private static final String CORE_SITE = YarnConfiguration.CORE_SITE_CONFIGURATION_FILE;
  private static final String POLICY = YarnConfiguration.HADOOP_POLICY_CONFIGURATION_FILE;
  private static final String INITIALIZERS = HttpServer2.FILTER_INITIALIZER_PROPERTY;
  private static final String WEB_TYPE = "hadoop.http.authentication.type";
  private static final String STATIC_USER = "org.apache.hadoop.http.lib.StaticUserWebFilter";
  private static final String AUTHENTICATION =
      "org.apache.hadoop.security.AuthenticationFilterInitializer";
  private static final String RM_AUTHENTICATION =
      "org.apache.hadoop.yarn.server.security.http.RMAuthenticationFilterInitializer";
  private static final String PAGE = "io.yarngpu.web.ResourceManagerPage";

  private final Patient patient;
  private final Configuration conf;

  AccessChecks(Patient patient) {
    this.patient = patient;
    this.conf = patient.conf();
  }

  void run(Checklist list) throws InterruptedException {
    list.add("admin ACL", this::adminAcl);
    list.add("web authentication", this::webAuthentication);
    list.add("cluster page", this::clusterPage);
  }

  private boolean usesKerberos() {
    return Ascii.equalsIgnoreCase(
        conf.getTrimmed("hadoop.security.authentication", ""), "kerberos");
  }

  /** The name by which the ResourceManager knows this NodeManager. */
  private String nodeManagerUser() throws IOException {
    String principal = conf.getTrimmed(YarnConfiguration.NM_PRINCIPAL, "");
    if (!usesKerberos() || principal.isEmpty()) {
      return patient.user();
    }
    return new HadoopKerberosName(SecurityUtil.getServerPrincipal(principal, "0.0.0.0"))
        .getShortName();
  }

  private Finding adminAcl(String name) throws IOException {
    String user = nodeManagerUser();
    Optional<Finding> refusal =
        refusal(name, user, conf, YarnConfiguration.YARN_ADMIN_ACL, Patient.YARN_SITE);
    if (!refusal.isPresent() && conf.getBoolean("hadoop.security.authorization", false)) {
      Configuration policy = patient.withFile(POLICY);
      refusal =
          Stream.of(
                  YarnConfiguration
                      .YARN_SECURITY_SERVICE_AUTHORIZATION_RESOURCEMANAGER_ADMINISTRATION_PROTOCOL,
                  YarnConfiguration.YARN_SECURITY_SERVICE_AUTHORIZATION_APPLICATIONCLIENT_PROTOCOL)
              .map(key -> refusal(name, user, policy, key, POLICY))
              .filter(Optional::isPresent)
              .map(Optional::get)
              .findFirst();
    }
    return refusal.orElse(Finding.ok(name, user + " may tell the ResourceManager of changes."));
  }

  private static Optional<Finding> refusal(
      String name, String user, Configuration source, String key, String file) {
    // Not trimmed: a space at the start means that only groups follow.
    String acl = source.get(key, "*");
    if (new AccessControlList(acl).isUserAllowed(UserGroupInformation.createRemoteUser(user))) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.fail(
                name,
                "Unless the ResourceManager also runs as "
                    + user
                    + ", it will not hear when a card fails or comes back.")
            .set(
                file,
                key,
                (user + (acl.isEmpty() || acl.startsWith(" ") ? "" : ",") + acl).trim()));
  }

  private Finding webAuthentication(String name) {
    Collection<String> initializers = conf.getTrimmedStringCollection(INITIALIZERS);
    boolean listed = initializers.stream().anyMatch(each -> each.matches(".*Auth\\w*Initializer"));
    String file = Patient.fileOf(conf, INITIALIZERS, CORE_SITE);
    String type = conf.getTrimmed(WEB_TYPE, "simple");
    if (usesKerberos()) {
      if (type.equals("simple")) {
        return Finding.warn(
                name,
                "The cluster uses Kerberos, but its pages believe any name that they are given.")
            .set(CORE_SITE, WEB_TYPE, "kerberos");
      }
      return listed
          ? Finding.ok(name, type + ".")
          : Finding.fail(name, "The ResourceManager's pages and REST API ask for no ticket.")
              .set(file, INITIALIZERS, Patient.plus(initializers, AUTHENTICATION));
    }
    return listed || initializers.isEmpty() || conf.get(INITIALIZERS).equals(STATIC_USER)
        ? Finding.ok(name, type + ".")
        : Finding.fail(
                name,
                "The list of filters is not Hadoop's default, which switches the ResourceManager's"
                    + " own authentication off.")
            .set(file, INITIALIZERS, RM_AUTHENTICATION + "," + String.join(",", initializers));
  }

  private Finding clusterPage(String name) {
    String key = YarnConfiguration.RM_APPLICATION_MASTER_SERVICE_PROCESSORS;
    Collection<String> processors = conf.getTrimmedStringCollection(key);
    return processors.contains(PAGE)
        ? Finding.ok(name, "The ResourceManager serves /gpus.")
        : Finding.warn(
                name,
                "By this node's files the ResourceManager has no /gpus, nor `yarn gpu status`.")
            .set(Patient.YARN_SITE, key, Patient.plus(processors, PAGE));
  }
}
