package io.yarngpu.doctor;

import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import io.yarngpu.allocation.ResourceNames;
import io.yarngpu.web.WebSettings;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The NodeManager's own settings. */
final class NodeManagerChecks {
  private final Patient patient;
  private final Configuration conf;

  NodeManagerChecks(Patient patient) {
    this.patient = patient;
    this.conf = patient.conf();
  }

  void run(Checklist list) throws InterruptedException {
    list.add("executor", this::executor);
    list.add("Hadoop's plugin", this::stockPlugin);
    list.add("plugin settings", this::settings);
    list.add("recovery", this::recovery);
  }

  private Finding executor(String name) {
    if (patient.executor().equals(Patient.LINUX_EXECUTOR)) {
      return Finding.ok(name, Patient.LINUX_EXECUTOR + ".");
    } else if (patient.executor().equals(Patient.DEFAULT_EXECUTOR)) {
      return Finding.ok(
          name, Patient.DEFAULT_EXECUTOR + ": no Docker, and jobs run as the NodeManager's user.");
    }
    return Finding.fail(name, "The plugin is not loaded, so no GPU is assigned.")
        .set(Patient.YARN_SITE, YarnConfiguration.NM_CONTAINER_EXECUTOR, Patient.LINUX_EXECUTOR);
  }

  private Finding stockPlugin(String name) {
    List<String> plugins =
        Lists.newArrayList(conf.getTrimmedStrings(YarnConfiguration.NM_RESOURCE_PLUGINS));
    return plugins.removeIf(ResourceNames.GPU::equals)
        ? Finding.fail(
                name,
                "Hadoop's own GPU plugin starts first, and stops the NodeManager whenever the"
                    + " driver is missing.")
            .set(
                Patient.YARN_SITE, YarnConfiguration.NM_RESOURCE_PLUGINS, String.join(",", plugins))
        : Finding.ok(name, "It is off.");
  }

  private Finding settings(String name) {
    Map<String, String> wrong = Patient.wrongSettings(conf);
    if (!wrong.isEmpty()) {
      return Finding.fail(
          name, String.join(" ", wrong.values()) + " Correct it, or remove it for the default.");
    }
    for (WebSettings setting : WebSettings.values()) {
      try {
        setting.parse(conf);
      } catch (IllegalArgumentException e) {
        return Finding.fail(name, e.getMessage() + ".")
            .set(Patient.YARN_SITE, setting.key(), setting.defaultText());
      }
    }
    return Finding.ok(name, "Every value can be used.");
  }

  private Finding recovery(String name) {
    if (!conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false)) {
      return Finding.fail(
              name,
              "A restart of the NodeManager ends every GPU job, and a crash forgets who holds which"
                  + " card.")
          .set(Patient.YARN_SITE, YarnConfiguration.NM_RECOVERY_ENABLED, "true");
    }
    HostAndPort address =
        HostAndPort.fromString(
            conf.getTrimmed(YarnConfiguration.NM_ADDRESS, YarnConfiguration.DEFAULT_NM_ADDRESS));
    if (address.getPortOrDefault(0) == 0) {
      return Finding.fail(name, "With a new port at each start, the NodeManager cannot recover.")
          .set(Patient.YARN_SITE, YarnConfiguration.NM_ADDRESS, address.getHost() + ":45454");
    }
    return conf.getBoolean(YarnConfiguration.NM_RECOVERY_SUPERVISED, false)
        ? Finding.ok(name, "Containers keep running, and keep their cards, over a restart.")
        : Finding.warn(name, "Containers outlive a crash, but an orderly stop ends them.")
            .set(Patient.YARN_SITE, YarnConfiguration.NM_RECOVERY_SUPERVISED, "true");
  }
}
