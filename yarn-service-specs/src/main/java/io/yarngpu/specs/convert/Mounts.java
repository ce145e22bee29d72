package io.yarngpu.specs.convert;

import static io.yarngpu.specs.document.Wording.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.regex.Pattern;

/** Adds mounts to a workload. YARN can mount only paths that every node has. */
final class Mounts {
  private static final Pattern MODE = Pattern.compile("ro|rw|r?(shared|slave|private)");

  private final Workload work;
  private final Conversion conversion;

  Mounts(Workload work, Conversion conversion) {
    this.work = work;
    this.conversion = conversion;
  }

  /** Docker's short form, {@code [SOURCE:]TARGET[:OPTIONS]}. */
  void addShortForm(Node volume) {
    List<String> parts = Splitter.on(':').splitToList(volume.text());
    if (parts.size() > 3 || parts.contains("")) {
      throw new Problem(
          volume.at(),
          quote(volume.text()) + " is not a volume",
          "write SOURCE:TARGET or SOURCE:TARGET:ro");
    }
    if (parts.size() == 1) {
      addScratch(volume, parts.get(0));
      return;
    }
    String access = "rw";
    String propagation = "";
    for (String option :
        Splitter.on(',').omitEmptyStrings().split(parts.size() == 3 ? parts.get(2) : "")) {
      if (!MODE.matcher(option).matches()) {
        conversion.leftOut(volume, "YARN has no mount option " + quote(option));
      } else if (option.length() == 2) {
        access = option;
      } else {
        propagation = "+" + option;
      }
    }
    addSource(volume, parts.get(0), parts.get(1), access + propagation);
  }

  /** A source as Docker reads it: a path if it starts like one, else a volume's name. */
  private void addSource(Node origin, String source, String target, String mode) {
    if (source.startsWith("/") || source.startsWith(".") || source.startsWith("~")) {
      addPath(origin, source, target, mode);
    } else {
      addNamed(origin, "volume", source, "", target, mode);
    }
  }

  void addPath(Node origin, String source, String target, String mode) {
    if (source.startsWith("/") || conversion.volume(source).isPresent()) {
      add(origin, conversion.volume(source).orElse(source), "", target, mode);
      return;
    }
    String home = conversion.shell.getOrDefault("HOME", "~");
    Path folder = Paths.get(origin.at().file()).toAbsolutePath().resolveSibling(".");
    String path =
        folder
            .resolve(
                source.equals("~") || source.startsWith("~/") ? home + source.substring(1) : source)
            .normalize()
            .toString();
    conversion.findings.warning(
        origin.at(),
        quote(source) + " becomes " + quote(path) + ", which every node must have",
        "for another path, pass --volume " + source + "=PATH");
    add(origin, path, "", target, mode);
  }

  /** Something that the other scheduler keeps, such as a volume, a claim or a secret. */
  void addNamed(Node origin, String kind, String name, String subPath, String target, String mode) {
    String path =
        conversion
            .volume(name)
            .orElseThrow(
                () ->
                    new Problem(
                        origin.at(),
                        "the " + kind + " " + quote(name) + " does not exist on YARN",
                        "pass --volume "
                            + name
                            + "=PATH, with a path that every node has, or with no PATH to leave it"
                            + " out"));
    add(origin, path, subPath, target, mode);
  }

  /** An empty directory that lasts as long as the container. */
  void addScratch(Node origin, String target) {
    addTmpfs(origin, target);
    conversion.findings.warning(
        origin.at(),
        quote(target) + " becomes a tmpfs, which counts against the container's memory",
        "for large data, mount a path instead");
  }

  /** Docker's short form, {@code TARGET[:OPTIONS]}. */
  void addTmpfsShortForm(Node tmpfs) {
    List<String> parts = Splitter.on(':').limit(2).splitToList(tmpfs.text());
    addTmpfs(tmpfs, parts.get(0));
    if (parts.size() == 2) {
      conversion.leftOut(tmpfs, "YARN passes no tmpfs options, such as " + quote(parts.get(1)));
    }
  }

  void addTmpfs(Node origin, String target) {
    checkPath(origin, target);
    work.mounts.remove(target);
    work.tmpfs.add(target);
  }

  private void add(Node origin, String source, String subPath, String target, String mode) {
    if (source.isEmpty()) {
      conversion.leftOut(origin, "--volume gives it no path");
      return;
    }
    if (source.startsWith("/dev/nvidia")) {
      conversion.leftOut(origin, "the node adds the devices that it grants");
      return;
    }
    String path = subPath.isEmpty() ? source : source + "/" + subPath;
    checkPath(origin, path);
    checkPath(origin, target);
    if (work.mounts.put(target, path + ":" + target + ":" + mode) != null) {
      conversion.findings.note(origin.at(), "this replaces an earlier mount at " + quote(target));
    }
  }

  /** The list goes through container-executor's command file and the launch script as it is. */
  private static void checkPath(Node origin, String path) {
    if (!path.startsWith("/")) {
      throw new Problem(origin.at(), quote(path) + " is not an absolute path", "start it with /");
    }
    int bad = CharMatcher.anyOf(",:=#\"$`\\{}<\n\r\0").indexIn(path);
    if (bad >= 0) {
      throw new Problem(
          origin.at(),
          "YARN cannot mount a path with "
              + quote(path.substring(bad, bad + 1))
              + " in it: "
              + quote(path),
          "use a path without it");
    }
  }
}
