package io.yarngpu.specs.document;

import com.google.common.base.CharMatcher;
import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads JSON and YAML files into {@link Node}s. */
public final class Documents {
  private final Findings findings;
  private final Limits limits = new Limits();

  public Documents(Findings findings) {
    this.findings = findings;
  }

  public Limits limits() {
    return limits;
  }

  /** The documents of a file that are not empty. */
  public List<Node> read(Path file) {
    return parse(file.toString(), readText(file));
  }

  /** As {@link #read}, for text that is already in memory. */
  public List<Node> parse(String name, String text) {
    List<Node> documents =
        isJson(name, text)
            ? new JsonTree(name, limits, findings).parse(text)
            : new YamlTree(name, limits, findings).parse(text);
    documents.removeIf(document -> !document.isPresent());
    if (documents.isEmpty()) {
      throw new Problem(
          Location.root(name, 0), "the file is empty", "name a file that holds a spec");
    }
    return documents;
  }

  /** Whether the text is read as JSON. Anything else is read as YAML. */
  private static boolean isJson(String name, String text) {
    int first = CharMatcher.whitespace().negate().indexIn(text);
    return first >= 0
        && "{[/".indexOf(text.charAt(first)) >= 0
        && !name.endsWith(".yaml")
        && !name.endsWith(".yml");
  }

  /** The text of a file, without its byte order mark. */
  public String readText(Path file) {
    Location at = Location.root(file.toString(), 0);
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = ByteStreams.toByteArray(ByteStreams.limit(in, Limits.FILE_BYTES + 1L));
      if (bytes.length > Limits.FILE_BYTES) {
        throw Problem.overLimit(
            at,
            "the file is larger than the limit of " + (Limits.FILE_BYTES >> 20) + " MiB",
            "split it");
      }
      limits.spend(at, 0, bytes.length);
      return CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(bytes)));
    } catch (NoSuchFileException e) {
      throw new Problem(at, "there is no such file", "check the path");
    } catch (AccessDeniedException e) {
      throw new Problem(at, "permission to read the file is denied", "check its mode and owner");
    } catch (CharacterCodingException e) {
      throw new Problem(at, "the file is not UTF-8 text", "save it as UTF-8");
    } catch (IOException e) {
      throw new Problem(at, "the file cannot be read: " + e.getMessage(), "check the path");
    }
  }

  /** Adds a field. Parsers keep one of two equal keys in silence, which loses the other's value. */
  static void putOnce(Map<String, Node> fields, String key, Node value, Findings findings) {
    Node earlier = fields.put(key, value);
    if (earlier != null
        && !(earlier.isScalar() && value.isScalar() && earlier.text().equals(value.text()))) {
      findings.error(
          value.at(),
          "this key is already set on line " + earlier.at().line(),
          "merge the two, or remove one");
    }
  }

  /** Refuses the one character that no argument, variable or path can hold. */
  static Node scalar(Node.Kind kind, Location at, String text, Limits limits) {
    limits.spend(at, 0, text.length());
    if (text.indexOf('\0') >= 0) {
      throw new Problem(at, "the value holds a NUL character", "remove it");
    }
    return Node.scalar(kind, at, text);
  }
}
