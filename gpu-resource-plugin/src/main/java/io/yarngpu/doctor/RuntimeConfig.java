package io.yarngpu.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** nvidia-container-runtime's config.toml. */
final class RuntimeConfig {
  private final Path file;

  private RuntimeConfig(Path file) {
    this.file = file;
  }

  static RuntimeConfig of(Patient patient) {
    return new RuntimeConfig(patient.settings().runtimeConfig());
  }

  Path file() {
    return file;
  }

  /** Without the file the runtime uses its defaults. */
  JsonNode read() throws IOException {
    try {
      String text = new String(Files.readAllBytes(file), UTF_8);
      return new TomlMapper().readTree(CharMatcher.is('\uFEFF').trimLeadingFrom(text));
    } catch (NoSuchFileException e) {
      return JsonNodeFactory.instance.objectNode();
    }
  }

  /** Such as "auto", "legacy" or "cdi". */
  static String modeIn(JsonNode config) {
    return config.path("nvidia-container-runtime").path("mode").asText("auto");
  }
}
