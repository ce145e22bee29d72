package io.yarngpu.doctor;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.yarngpu.config.Isolation;
import io.yarngpu.config.Keys;
import io.yarngpu.isolation.DeviceNodes;
import io.yarngpu.isolation.Fence;
import io.yarngpu.isolation.FenceChoice;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Optional;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** What keeps a container without Docker to its grant. */
final class FenceChecks {
  static final String FENCE = "fence";

  private static final String HIERARCHY = YarnConfiguration.NM_LINUX_CONTAINER_CGROUPS_HIERARCHY;

  private final Patient patient;
  private final ExecutorConfig cfg;
  private final Isolation wanted;

  /** What the check of the cgroup fence found. */
  private enum Cgroup {
    NOT_USED,
    NOT_CHECKED,
    BROKEN,
    WORKING
  }

  private Cgroup cgroup = Cgroup.NOT_USED;

  FenceChecks(Patient patient, ExecutorConfig cfg) {
    this.patient = patient;
    this.cfg = cfg;
    this.wanted = patient.settings().isolation();
  }

  void run(Checklist list) throws InterruptedException {
    if (patient.hasContainerExecutor()
        && (wanted == Isolation.AUTO || wanted == Isolation.CGROUP)) {
      list.add("devices cgroup", this::cgroup);
    }
    list.add(FENCE, this::fence);
  }

  private Finding cgroup(String name) throws IOException {
    // Stays so if a file cannot be read.
    cgroup = Cgroup.NOT_CHECKED;
    Optional<Path> controller = devicesController();
    if (!controller.isPresent()) {
      cgroup = Cgroup.NOT_USED;
      return Finding.ok(name, "No cgroup v1 devices controller is mounted, so none is used.");
    }
    Finding finding = hierarchy(name, controller.get());
    cgroup = finding.status() == Finding.Status.FAIL ? Cgroup.BROKEN : Cgroup.WORKING;
    return finding;
  }

  private Optional<Path> devicesController() throws IOException {
    return Files.readAllLines(patient.file("/proc/mounts"), StandardCharsets.ISO_8859_1).stream()
        .map(Splitter.on(' ')::splitToList)
        .filter(mount -> mount.size() > 3 && mount.get(2).equals("cgroup"))
        .filter(mount -> Splitter.on(',').splitToList(mount.get(3)).contains("devices"))
        .map(mount -> Paths.get(mount.get(1)))
        .findFirst();
  }

  private Finding hierarchy(String name, Path controller) throws IOException {
    CharMatcher slash = CharMatcher.is('/');
    String hierarchy = slash.trimFrom(patient.conf().getTrimmed(HIERARCHY, "/hadoop-yarn"));
    Path folder = controller.resolve(hierarchy);
    Path local = patient.file(folder.toString());
    String remedy =
        " Have root run `install -d -m 755 -o "
            + patient.user()
            + " "
            + folder
            + "` at each boot, from ExecStartPre= in the NodeManager's unit for instance.";
    // The NodeManager creates the folder where it may.
    if (!Files.isWritable(Files.exists(local) ? local : patient.file(controller.toString()))) {
      return Finding.fail(name, "This user cannot write " + folder + "." + remedy);
    }
    Finding wrongFile =
        Finding.fail(name, "container-executor cannot deny cards in " + folder + ".");
    String root = String.valueOf(controller.getParent());
    if (!cfg.isModuleOn("gpu")) {
      return cfg.mend(wrongFile, "gpu", "module.enabled", "true");
    } else if (!cfg.get("gpu", "gpu.allowed-device-minor-numbers").isEmpty()) {
      return cfg.mend(wrongFile, "gpu", "gpu.allowed-device-minor-numbers", "");
    } else if (!Paths.get(cfg.get("cgroups", "root")).toString().equals(root)) {
      return cfg.mend(wrongFile, "cgroups", "root", root);
    } else if (!slash.trimFrom(cfg.get("cgroups", "yarn-hierarchy")).equals(hierarchy)) {
      return cfg.mend(wrongFile, "cgroups", "yarn-hierarchy", hierarchy);
    } else if (patient.canChooseDockerRuntime()
        && patient.survey().cards().stream().anyMatch(health -> health.card().migEnabled())
        && !cfg.isModuleOn("devices")) {
      return cfg.mend(wrongFile, "devices", "module.enabled", "true");
    }
    for (Path open : ImmutableList.of(folder, controller)) {
      Path there = patient.file(open.toString());
      if (Files.exists(there)
          && Files.getPosixFilePermissions(there).contains(PosixFilePermission.OTHERS_WRITE)) {
        return Finding.warn(
            name,
            "Everyone may write "
                + open
                + ", so a job can leave its fence. Run `chmod -R o-w "
                + open
                + "`."
                + remedy);
      }
    }
    return Finding.ok(name, folder + " is the NodeManager's to write.");
  }

  private Finding fence(String name) throws InterruptedException {
    if (wanted == Isolation.ADVISORY) {
      return Finding.warn(
              name, "Isolation is advisory: a container without Docker can open every card.")
          .set(Patient.YARN_SITE, Keys.ISOLATION, "auto");
    }
    if (!patient.fence().isPresent()
        && (cgroup == Cgroup.WORKING || cgroup == Cgroup.NOT_CHECKED)) {
      // Only the NodeManager can have container-executor try it.
      return cgroup == Cgroup.NOT_CHECKED
          ? Finding.notChecked(name, "It depends on the devices cgroup, which was not checked.")
          : Finding.ok(name, "cgroup.");
    }
    if (wanted == Isolation.CGROUP && cgroup == Cgroup.BROKEN) {
      return Finding.notChecked(name, "There is none until the devices cgroup is mended.");
    }
    FenceChoice choice =
        patient.fence().isPresent()
            ? patient.fence().get()
            : FenceChoice.choose(
                patient.settings(),
                null,
                new DeviceNodes(patient.root()),
                patient.survey(),
                patient.hasContainerExecutor());
    Fence.Kind kind = choice.fence().kind();
    if (kind.isEnforced()) {
      return Finding.ok(name, choice.describe());
    }
    String message =
        "No fence works, so a container without Docker can open every card"
            + (kind == Fence.Kind.NONE ? ", and is refused if it asks for one. " : ". ");
    return wanted == Isolation.CGROUP
        ? Finding.fail(name, message).set(Patient.YARN_SITE, Keys.ISOLATION, "auto")
        : Finding.fail(name, message + String.join(" ", choice.passedOver()));
  }
}
