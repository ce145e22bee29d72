package io.yarngpu.specs.convert;

import static io.yarngpu.specs.document.Wording.quote;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import io.yarngpu.specs.document.Documents;
import io.yarngpu.specs.document.Findings;
import io.yarngpu.specs.document.Location;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import io.yarngpu.specs.document.Wording;
import io.yarngpu.specs.yarn.GpuMentions;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javax.annotation.Nullable;

/** What the readers of one file share: the options, the findings and the limits. */
final class Conversion {
  final Path file;
  final ConvertOptions options;
  final Findings findings;
  final Documents documents;

  /** The environment of this process, which Compose files draw on. */
  final Map<String, String> shell;

  private final Map<String, String> supplied = new HashMap<>();
  private final Set<String> selected;
  private final Set<String> partNames = new LinkedHashSet<>();
  private final Set<String> usedVolumes = new HashSet<>();

  Conversion(
      Path file,
      ConvertOptions options,
      Findings findings,
      Documents documents,
      Map<String, String> shell) {
    this.file = file;
    this.options = options;
    this.findings = findings;
    this.documents = documents;
    this.shell = shell;
    this.selected = new LinkedHashSet<>(options.services);
    for (Path variableFile : options.variableFiles) {
      EnvFile.read(variableFile, documents, shell::get)
          .forEach((name, value) -> supplied.put(name, value.text()));
    }
    supplied.putAll(options.variables);
  }

  Location wholeFile() {
    return Location.root(file.toString(), 0);
  }

  /** A value from --env or --env-file. */
  @Nullable
  String supplied(String name) {
    return supplied.get(name);
  }

  /** A value that only --env can supply. {@code why} completes the sentence "NAME ...". */
  Node require(String name, Location at, String why) {
    String value = supplied(name);
    if (value == null) {
      throw new Problem(
          at,
          "the variable " + name + " " + why,
          "pass --env " + name + "=VALUE or --env-file FILE; the spec stores it as plain text");
    }
    return Node.string(at, value);
  }

  boolean selectsAll() {
    return selected.isEmpty();
  }

  /** Whether --service takes the part that goes by these names. */
  boolean selects(String... names) {
    partNames.addAll(Arrays.asList(names));
    return selectsAll() || Arrays.stream(names).anyMatch(selected::contains);
  }

  /** The path that --volume gives for a source, which is empty to leave it out. */
  Optional<String> volume(String source) {
    usedVolumes.add(source);
    return Optional.ofNullable(options.volumes.get(source));
  }

  /** The variables that --env-from gives for a source. */
  Optional<Map<String, Node>> environmentSource(String source) {
    return Optional.ofNullable(options.environmentSources.get(source))
        .map(
            path ->
                path.isEmpty()
                    ? ImmutableMap.of()
                    : EnvFile.read(Paths.get(path), documents, this::supplied));
  }

  /** Reports the options that name something the file does not have. */
  void checkOptionsApplied() {
    for (String name : Sets.difference(selected, partNames)) {
      findings.error(
          wholeFile(),
          "--service names " + quote(name) + ", which is not in the file",
          Wording.didYouMean(name, partNames));
    }
    for (String source : Sets.difference(options.volumes.keySet(), usedVolumes)) {
      findings.warning(
          wholeFile(),
          "--volume names " + quote(source) + ", which nothing mounts",
          usedVolumes.isEmpty() ? "" : Wording.didYouMean(source, new TreeSet<>(usedVolumes)));
    }
  }

  /** Says that a value does not carry over. */
  void leftOut(Node node, String why) {
    findings.warning(node.at(), "left out: " + why, "");
  }

  /** Lists every key that no reader asked for, so that none is dropped in silence. */
  void listUnread(Node node) {
    node.forEachUnread(
        (value, slipFor) -> {
          String fix = slipFor.map(key -> "did you mean " + quote(key) + "?").orElse("");
          if (slipFor.isPresent()
              && (GpuMentions.in(slipFor.get()) || GpuMentions.in(value))
              && !slipFor.get().equals("cpus")
              && !value.at().path().endsWith("cpus")) {
            findings.error(
                value.at(), "this key is unknown, and the GPU request in it would be lost", fix);
          } else {
            findings.warning(value.at(), "left out: YARN has no equivalent", fix);
          }
        });
  }
}
