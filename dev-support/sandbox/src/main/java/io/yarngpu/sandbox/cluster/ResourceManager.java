package io.yarngpu.sandbox.cluster;

import com.google.common.collect.ImmutableList;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;

/** A ResourceManager in a JVM of its own, which keeps its applications over a restart. */
public final class ResourceManager {
  private final Workspace workspace;
  private final Daemon daemon;
  private final Path home;
  private final Map<String, String> settings;
  private final String idSuffix;
  private final Path serviceLibrary;
  private final List<String> jvmOptions;

  ResourceManager(Workspace workspace, ClusterSpec spec, Map<String, String> shared, String id) {
    this.workspace = workspace;
    daemon = new Daemon(workspace, id);
    home = workspace.root().resolve(id);
    idSuffix = spec.highAvailability ? "." + id : "";
    jvmOptions = List.copyOf(spec.resourceManagerJvm);
    settings = new HashMap<>(shared);
    if (spec.highAvailability) {
      settings.put("yarn.resourcemanager.ha.id", id);
    }

    SiteFiles.write(confFolder(), settings, spec.files);
    serviceLibrary = spec.shortcuts ? writeServiceLibrary() : workspace.lib();
  }

  /** Every service uploads this folder: one jar that points at Hadoop's saves copying them all. */
  private Path writeServiceLibrary() {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Io.list(workspace.lib()).stream()
                .map(jar -> jar.toUri().toString())
                .collect(Collectors.joining(" ")));
    Path folder = Io.folder(home.resolve("service-lib"));
    Path jar = folder.resolve("hadoop.jar");
    Io.run(() -> new JarOutputStream(Files.newOutputStream(jar), manifest).close());
    return folder;
  }

  public Path confFolder() {
    return home.resolve("conf");
  }

  public Daemon daemon() {
    return daemon;
  }

  /** The address of a page, such as "/ws/v1/cluster/nodes". */
  public URI web(String path) {
    return WebAddress.of(settings, "yarn.resourcemanager.webapp.%saddress" + idSuffix, path);
  }

  void launch() {
    daemon.start(
        ImmutableList.<String>builder()
            .addAll(Users.asJobUser())
            .addAll(workspace.java(confFolder()))
            .addAll(jvmOptions)
            .add("-Djava.io.tmpdir=" + Users.jobUsersFolder(home.resolve("tmp")))
            .add("-Dservice.libdir=" + serviceLibrary)
            .add("org.apache.hadoop.yarn.server.resourcemanager.ResourceManager")
            .build());
  }

  void awaitReady() {
    daemon.awaitLog(
        idSuffix.isEmpty() ? "Transitioned to active state" : "Web app cluster started");
  }

  /** Starts it again after {@code daemon().kill()} or {@code daemon().stop()}. */
  public void start() {
    launch();
    awaitReady();
  }

  /** Kills it with SIGKILL and starts it again. */
  public void restart() {
    daemon.kill();
    start();
  }

  boolean isActive() {
    String log = daemon.log();
    return daemon.isRunning()
        && log.lastIndexOf("Transitioned to active state")
            > Math.max(log.lastIndexOf("Transitioning to standby"), log.lastIndexOf("STARTUP_MSG"));
  }
}
