package io.yarngpu.doctor;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.yarngpu.doctor.Finding.Status.FAIL;
import static io.yarngpu.doctor.Finding.Status.WARN;
import static io.yarngpu.doctor.Setup.CFG;
import static io.yarngpu.doctor.Setup.TOML;
import static org.assertj.core.api.Assertions.assertThat;

import io.yarngpu.config.Keys;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** Breaks each setting of a working conf/ in turn: one finding, with the file, key and value. */
@RunWith(Parameterized.class)
public class BrokenSettingTest {
  private static final String YARN = "yarn-site.xml";
  private static final String CORE = "core-site.xml";
  private static final String TYPES = "resource-types.xml";
  private static final String CAPACITY = "capacity-scheduler.xml";
  private static final String NM = "yarn.nodemanager.";
  private static final String GPU_TYPE = "yarn.resource-types.yarn.io/gpu.";

  /** One way to break the setup. */
  public interface Damage {
    void to(Setup setup) throws IOException;
  }

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Parameterized.Parameter(0)
  public Finding.Status status;

  @Parameterized.Parameter(1)
  public String file;

  @Parameterized.Parameter(2)
  public String key;

  @Parameterized.Parameter(3)
  public String value;

  @Parameterized.Parameter(4)
  public Damage damage;

  private static Object[] row(
      Finding.Status status, String file, String key, String value, Damage damage) {
    return new Object[] {status, file, key, value, damage};
  }

  private static Object[] xml(
      Finding.Status status, String file, String key, String wrong, String right) {
    return row(status, file, key, right, setup -> setup.set(file, key, wrong));
  }

  private static Object[] cfg(String key, String right, String old, String wrong) {
    return row(FAIL, CFG, key, right, setup -> setup.replace(CFG, old, wrong));
  }

  @Parameterized.Parameters(name = "{index}: {1} {2}")
  public static List<Object[]> cases() {
    return Stream.of(siteFiles(), security(), executorFile(), docker())
        .flatMap(List::stream)
        .collect(toImmutableList());
  }

  private static List<Object[]> siteFiles() {
    return Arrays.asList(
        xml(FAIL, TYPES, "yarn.resource-types", "hamster", "hamster,yarn.io/gpu"),
        row(
            FAIL,
            TYPES,
            "yarn.resource-types",
            "yarn.io/gpu,yarn.io/gpu-share",
            setup -> setup.set(YARN, Keys.SHARED_DEVICES, "0=4")),
        xml(FAIL, TYPES, GPU_TYPE + "maximum-allocation", "0", "2"),
        xml(WARN, TYPES, GPU_TYPE + "maximum-allocation", "1", "2"),
        xml(FAIL, TYPES, GPU_TYPE + "minimum-allocation", "1", "0"),
        xml(
            FAIL,
            CAPACITY,
            "yarn.scheduler.capacity.resource-calculator",
            "org.apache.hadoop.yarn.util.resource.DefaultResourceCalculator",
            ".DominantResourceCalculator"),
        xml(
            FAIL,
            CAPACITY,
            "yarn.scheduler.capacity.root.maximum-allocation",
            "memory=8G,vcores=4",
            "memory=8G,vcores=4,yarn.io/gpu=2"),
        xml(
            FAIL,
            YARN,
            "yarn.resourcemanager.scheduler.class",
            "a.fifo.FifoScheduler",
            ".CapacityScheduler"),
        xml(
            FAIL,
            YARN,
            NM + "container-executor.class",
            "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor",
            "io.yarngpu.GpuLinuxContainerExecutor"),
        xml(FAIL, YARN, NM + "resource-plugins", "yarn.io/gpu, yarn.io/fpga", "yarn.io/fpga"),
        xml(FAIL, YARN, NM + "recovery.enabled", "false", "true"),
        xml(WARN, YARN, NM + "recovery.supervised", "false", "true"),
        xml(FAIL, YARN, NM + "address", "0.0.0.0:0", "0.0.0.0:45454"),
        xml(FAIL, YARN, NM + "runtime.linux.allowed-runtimes", "default", "default,docker"),
        xml(FAIL, YARN, "yarn.admin.acl", "ops admins", "yarn,ops admins"),
        xml(FAIL, YARN, "yarn.admin.acl", " admins", "yarn admins"),
        xml(WARN, YARN, Keys.ISOLATION, "advisory", "auto"),
        xml(FAIL, YARN, Keys.IDLE_AFTER, "ten minutes", "10m"),
        xml(
            WARN,
            YARN,
            "yarn.resourcemanager.application-master-service.processors",
            "a.B",
            "a.B,io.yarngpu.web.ResourceManagerPage"));
  }

  private static List<Object[]> security() {
    String filters = "hadoop.http.filter.initializers";
    return Arrays.asList(
        xml(FAIL, CORE, filters, "a.B", ".RMAuthenticationFilterInitializer,a.B"),
        row(
            WARN,
            CORE,
            "hadoop.http.authentication.type",
            "kerberos",
            setup -> setup.set(CORE, "hadoop.security.authentication", "kerberos")),
        row(
            FAIL,
            CORE,
            filters,
            ",org.apache.hadoop.security.AuthenticationFilterInitializer",
            setup -> {
              setup.set(CORE, "hadoop.security.authentication", "kerberos");
              setup.set(CORE, "hadoop.http.authentication.type", "kerberos");
            }),
        row(
            FAIL,
            "hadoop-policy.xml",
            "security.resourcemanager-administration.protocol.acl",
            "yarn,ops",
            setup -> {
              setup.set(CORE, "hadoop.security.authorization", true);
              setup.write("etc/hadoop/hadoop-policy.xml", "<configuration></configuration>");
              setup.set(
                  "hadoop-policy.xml",
                  "security.resourcemanager-administration.protocol.acl",
                  "ops");
            }));
  }

  private static List<Object[]> executorFile() {
    return Arrays.asList(
        cfg(NM + "linux-container-executor.group", "", "executor.group=", "executor.group=not-"),
        cfg("[docker] module.enabled", "true", "[docker]\n  module.enabled=true", "[docker]"),
        cfg("[docker] docker.binary", "/usr/bin/docker", "bin/docker", "bin/nvidia-docker"),
        cfg("[docker] docker.allowed.runtimes", "runc,nvidia", "runc,nvidia", "runc # nvidia"),
        cfg("[docker] docker.allowed.runtimes", "runc,nvidia", "runc,nvidia", "runc, nvidia"),
        cfg("[docker] docker.trusted.registries", "vllm", "library,nvidia", "library, nvidia"),
        cfg(
            "[gpu] module.enabled",
            "true",
            "[gpu]\n  module.enabled=true",
            "[gpu]\nmodule.enabled=True"),
        cfg("[docker] docker.trusted.registries", "nvcr.io", "  docker.trusted", "#docker.trusted"),
        cfg("[docker] docker.allowed.networks", "none,bridge,host", "host,none", "none"),
        cfg("[docker] docker.allowed.capabilities", ",CHOWN", "CHOWN,", ""),
        cfg(
            "[docker] docker.allowed.rw-mounts",
            "-yarn/containers",
            "yarn/containers",
            "yarn/contain"),
        cfg("[gpu] module.enabled", "true", "[gpu]\n  module.enabled=true", ""),
        cfg(
            "[gpu] gpu.allowed-device-minor-numbers",
            "",
            "[gpu]",
            "[gpu]\ngpu.allowed-device-minor-numbers=0"),
        cfg("[cgroups] root", "/sys/fs/cgroup", "root=/sys/fs/cgroup", "root=/cgroup"),
        cfg("[cgroups] yarn-hierarchy", "hadoop-yarn", "hierarchy=hadoop-yarn", "hierarchy=yarn"),
        row(
            WARN,
            CFG,
            "[docker] docker.privileged-containers.enabled",
            "false",
            setup -> setup.replace(CFG, "containers.enabled=false", "containers.enabled=true")));
  }

  private static List<Object[]> docker() {
    String json = Setup.DAEMON_JSON;
    String accept = "accept-nvidia-visible-devices-envvar-when-unprivileged";
    String systemd = "runtimes=nvidia, default=nvidia driver=systemd";
    return Arrays.asList(
        row(
            FAIL,
            json,
            "runtimes.nvidia.path",
            "nvidia-container-runtime",
            setup -> setup.dockerSays("runtimes=runc, default=runc driver=cgroupfs")),
        row(
            FAIL,
            json,
            "default-runtime",
            "nvidia",
            setup -> {
              setup.canChooseDockerRuntime = false;
              setup.dockerSays("runtimes=nvidia,runc, default=runc driver=cgroupfs");
            }),
        row(WARN, json, "exec-opts", "cgroupfs\"]", setup -> setup.dockerSays(systemd)),
        row(
            WARN,
            json,
            "exec-opts",
            "cgroupfs\"]",
            setup -> {
              setup.program("docker", "echo permission denied; exit 1");
              setup.replace(json, "cgroupfs", "systemd");
            }),
        row(
            FAIL,
            json,
            "exec-opts",
            "cgroupfs\"]",
            setup -> {
              setup.dockerSays(systemd);
              setup.set(YARN, NM + "resource.cpu.enabled", true);
            }),
        row(
            FAIL,
            TOML,
            accept,
            "true",
            setup -> setup.write(TOML, "\uFEFF" + accept + " = false\r\n")),
        row(
            FAIL,
            TOML,
            "[nvidia-container-cli] no-cgroups",
            "false",
            setup -> setup.write(TOML, "[nvidia-container-cli]\nno-cgroups = true")),
        row(
            FAIL,
            TOML,
            "[nvidia-container-runtime] mode",
            "\"auto\"",
            setup -> setup.replace(TOML, "auto", "cdi")));
  }

  @Test
  public void givesOneFinding() throws Exception {
    Setup setup = new Setup(folder.getRoot().toPath());
    damage.to(setup);

    List<Finding> complaints = setup.complaints();

    assertThat(complaints).hasSize(1);
    Finding finding = complaints.get(0);
    assertThat(finding.status()).isEqualTo(status);
    Finding.Remedy remedy = finding.remedy().get();
    assertThat(remedy.file()).endsWith(file);
    assertThat(remedy.key()).isEqualTo(key);
    assertThat(remedy.value()).endsWith(value);
    assertThat(finding.message()).contains(file, key, value).doesNotContain("\n");
  }
}
