package io.yarngpu.doctor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.yarngpu.docker.NvidiaDockerPlugin;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Docker's daemon and NVIDIA's runtime. */
final class DockerChecks {
  private static final String NVIDIA = NvidiaDockerPlugin.RUNTIME;
  private static final String RESTART = " Restart Docker after the change.";

  private final Patient patient;
  private final ExecutorConfig cfg;
  private final RuntimeConfig toml;
  @Nullable private DockerFacts facts;
  @Nullable private IOException failure;

  DockerChecks(Patient patient, ExecutorConfig cfg, RuntimeConfig toml) {
    this.patient = patient;
    this.cfg = cfg;
    this.toml = toml;
  }

  void run(Checklist list) throws InterruptedException {
    try {
      facts = DockerFacts.find(patient, cfg);
    } catch (IOException e) {
      failure = e;
    }
    list.add("Docker's runtime", this::runtime);
    list.add("cgroup driver", this::cgroupDriver);
    list.add("config.toml", this::runtimeConfig);
  }

  private DockerFacts docker() throws IOException {
    if (facts == null) {
      throw requireNonNull(failure);
    }
    return facts;
  }

  private Finding runtime(String name) throws IOException {
    if (!docker().runtimes().contains(NVIDIA)) {
      return Finding.fail(
              name,
              docker().source()
                  + " has no runtime 'nvidia'. Install nvidia-container-toolkit."
                  + RESTART)
          .set(DockerFacts.DAEMON_JSON, "runtimes.nvidia.path", "nvidia-container-runtime");
    } else if (!patient.canChooseDockerRuntime() && !docker().defaultRuntime().equals(NVIDIA)) {
      return Finding.fail(
              name,
              "This Hadoop cannot choose a runtime, and the default one, "
                  + docker().defaultRuntime()
                  + ", gives a container no GPU."
                  + RESTART)
          .set(DockerFacts.DAEMON_JSON, "default-runtime", NVIDIA);
    }
    return Finding.ok(
        name,
        docker().source() + " has 'nvidia'; the default is " + docker().defaultRuntime() + ".");
  }

  private Finding cgroupDriver(String name) throws IOException {
    if (!docker().cgroupDriver().equals("systemd")) {
      return Finding.ok(name, docker().source() + " uses " + docker().cgroupDriver() + ".");
    }
    Finding finding;
    if (yarnMakesCgroups()) {
      finding =
          Finding.fail(
              name, "With systemd's driver Docker refuses YARN's cgroup parent." + RESTART);
    } else if (RuntimeConfig.modeIn(toml.read()).endsWith("cdi")) {
      return Finding.ok(name, "systemd, which is safe with the runtime in CDI mode.");
    } else {
      finding =
          Finding.warn(
              name,
              "With systemd's driver and the runtime's legacy mode (which 'auto' means before"
                  + " toolkit 1.18), `systemctl daemon-reload` takes the GPUs from running"
                  + " containers."
                  + RESTART);
    }
    return finding.set(DockerFacts.DAEMON_JSON, "exec-opts", "[\"native.cgroupdriver=cgroupfs\"]");
  }

  private boolean yarnMakesCgroups() {
    Configuration conf = patient.conf();
    return Stream.of("cpu", "memory", "disk", "network")
            .anyMatch(
                kind -> conf.getBoolean("yarn.nodemanager.resource." + kind + ".enabled", false))
        || conf.get(YarnConfiguration.NM_LINUX_CONTAINER_RESOURCES_HANDLER, "").contains("Cgroups");
  }

  private Finding runtimeConfig(String name) {
    JsonNode config;
    try {
      config = toml.read();
    } catch (JsonProcessingException e) {
      return Finding.fail(
          name,
          toml.file()
              + " is not TOML, so the runtime starts no container: "
              + e.getOriginalMessage()
              + (e.getLocation() == null ? "." : " (line " + e.getLocation().getLineNr() + ")."));
    } catch (IOException e) {
      return Finding.warn(
          name,
          "Not checked: "
              + toml.file()
              + " cannot be read. The NodeManager needs its swarm-resource, or an image could"
              + " choose its own GPUs. Give the file mode 644.");
    }
    String accept = "accept-nvidia-visible-devices-envvar-when-unprivileged";
    if (!config.path(accept).asBoolean(true)) {
      return Finding.fail(name, "The runtime ignores the variable that carries YARN's grant.")
          .set(toml.file(), accept, "true");
    }
    String mode = RuntimeConfig.modeIn(config);
    if (config.path("nvidia-container-cli").path("no-cgroups").asBoolean(false)
        && !mode.endsWith("cdi")) {
      return Finding.fail(name, "In legacy mode a container would not be let open its own cards.")
          .set(toml.file(), "[nvidia-container-cli] no-cgroups", "false");
    } else if (mode.equals("cdi") && !hasCdiSpec(config)) {
      return Finding.fail(
              name, "CDI mode has no spec file. Run `nvidia-ctk cdi generate`, or leave that mode.")
          .set(toml.file(), "[nvidia-container-runtime] mode", "\"auto\"");
    }
    return Finding.ok(
        name, config.isEmpty() ? "The runtime uses its defaults." : "The mode is " + mode + ".");
  }

  private boolean hasCdiSpec(JsonNode config) {
    JsonNode folders = config.at("/nvidia-container-runtime/modes/cdi/spec-dirs");
    return (folders.isArray()
            ? Streams.stream(folders).map(JsonNode::asText)
            : Stream.of("/etc/cdi", "/var/run/cdi"))
        .map(folder -> patient.file(folder).toFile())
        // A folder that this user may not list is given the benefit of the doubt.
        .anyMatch(folder -> folder.exists() && !Arrays.equals(folder.list(), new String[0]));
  }
}
