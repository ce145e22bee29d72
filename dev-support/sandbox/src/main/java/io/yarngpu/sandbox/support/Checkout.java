package io.yarngpu.sandbox.support;

import static com.google.common.collect.MoreCollectors.toOptional;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the files of the source tree that this class was built in. */
public final class Checkout {
  private static final Path ROOT = findRoot();

  private Checkout() {}

  private static Path findRoot() {
    // dev-support/sandbox/target holds both the jar and the classes folder.
    return Path.of(
            Io.call(
                () -> Checkout.class.getProtectionDomain().getCodeSource().getLocation().toURI()))
        .resolve("../../../..")
        .normalize();
  }

  public static Path file(String relativePath) {
    return ROOT.resolve(relativePath);
  }

  public static Path example(String name) {
    return file("yarn-service-specs/examples/" + name);
  }

  public static Path pluginJar() {
    return jar("gpu-resource-plugin", "yarn-gpu-plugin");
  }

  /** The main jar of the module in the given folder. */
  public static Path jar(String module, String artifact) {
    return Io.list(file(module).resolve("target")).stream()
        .filter(jar -> jar.toString().matches(".*/" + artifact + "-[0-9.]+(-SNAPSHOT)?\\.jar"))
        .filter(Files::isRegularFile)
        .collect(toOptional())
        .orElseThrow(() -> new IllegalStateException("Build " + module + " with mvn package"));
  }
}
