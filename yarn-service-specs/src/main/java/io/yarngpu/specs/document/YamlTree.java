package io.yarngpu.specs.document;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Builds nodes from YAML, with aliases and merge keys expanded. No tag constructs an object. */
final class YamlTree {
  /** SnakeYAML takes quadratic time over one line. Linux takes no argument longer than this. */
  private static final int LONGEST_LINE = 128 << 10;

  private final String file;
  private final Limits limits;
  private final Findings findings;

  YamlTree(String file, Limits limits, Findings findings) {
    this.file = file;
    this.limits = limits;
    this.findings = findings;
  }

  List<Node> parse(String text) {
    checkLineLengths(text);
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Limits.FILE_BYTES);
    options.setNestingDepthLimit(Limits.DEPTH);
    // What counts is the size that aliases expand to, which Limits bounds.
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    try {
      Composer composer =
          new Composer(new ParserImpl(new StreamReader(text), options), new Resolver(), options);
      List<Node> documents = new ArrayList<>();
      while (composer.checkNode()) {
        org.yaml.snakeyaml.nodes.Node root = composer.getNode();
        documents.add(value(root, Location.root(file, line(root)), 1));
      }
      return documents;
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      throw new Problem(
          Location.root(file, mark == null ? 0 : mark.getLine() + 1),
          "not valid YAML: " + e.getProblem(),
          likelyFix(text));
    } catch (ReaderException e) {
      int offset = Math.max(0, text.indexOf(e.getCodePoint()));
      throw new Problem(
          Location.root(file, lineAt(text, offset)),
          String.format("not valid YAML: the control character U+%04X", e.getCodePoint()),
          "remove it, and save the file as UTF-8");
    } catch (YAMLException e) {
      throw new Problem(
          Location.root(file, 0), "the YAML is refused: " + e.getMessage(), "simplify it");
    }
  }

  /**
   * Text that was pasted from a page brings things along that the parser's message does not name.
   */
  private static String likelyFix(String text) {
    int noBreakSpace = text.indexOf('\u00a0');
    if (text.trim().startsWith("```")) {
      return "remove the lines of Markdown's code fence (```)";
    } else if (noBreakSpace >= 0) {
      return "line "
          + lineAt(text, noBreakSpace)
          + " holds a no-break space (U+00A0); type a plain one";
    }
    return "indent with spaces, line up the keys of one mapping, and quote text that holds \": \"";
  }

  private void checkLineLengths(String text) {
    int number = 0;
    for (String line : Splitter.on(CharMatcher.anyOf("\r\n")).split(text.replace("\r\n", "\n"))) {
      number++;
      if (line.length() > LONGEST_LINE) {
        throw Problem.overLimit(
            Location.root(file, number),
            "the line is longer than the limit of " + LONGEST_LINE + " characters",
            "break it up");
      }
    }
  }

  private Node value(org.yaml.snakeyaml.nodes.Node yaml, Location at, int depth) {
    Limits.checkDepth(at, depth);
    limits.spend(at, 1, 0);
    Node node;
    if (yaml instanceof MappingNode) {
      node = mapping((MappingNode) yaml, at, depth);
    } else if (yaml instanceof SequenceNode) {
      List<Node> items = new ArrayList<>();
      for (org.yaml.snakeyaml.nodes.Node item : ((SequenceNode) yaml).getValue()) {
        items.add(value(item, at.item(items.size(), line(item)), depth + 1));
      }
      node = Node.list(at, items);
    } else {
      ScalarNode scalar = (ScalarNode) yaml;
      node = Documents.scalar(kind(scalar), at, scalar.getValue(), limits);
    }
    String tag = yaml.getTag().getValue();
    return tag.startsWith("!") ? node.tagged(tag) : node;
  }

  private Node mapping(MappingNode yaml, Location at, int depth) {
    Map<String, Node> merged = new LinkedHashMap<>();
    Map<String, Node> own = new LinkedHashMap<>();
    for (NodeTuple tuple : yaml.getValue()) {
      if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
        List<org.yaml.snakeyaml.nodes.Node> sources =
            tuple.getValueNode() instanceof SequenceNode
                ? ((SequenceNode) tuple.getValueNode()).getValue()
                : Collections.singletonList(tuple.getValueNode());
        for (org.yaml.snakeyaml.nodes.Node source : sources) {
          value(source, at, depth + 1).fields().forEach(merged::putIfAbsent);
        }
      } else if (tuple.getKeyNode() instanceof ScalarNode) {
        String key = ((ScalarNode) tuple.getKeyNode()).getValue();
        limits.spend(at, 0, key.length());
        Documents.putOnce(
            own,
            key,
            value(tuple.getValueNode(), at.field(key, line(tuple.getKeyNode())), depth + 1),
            findings);
      } else {
        throw new Problem(
            at, "a key is not plain text", "if this is a template ({{ ... }}), render it first");
      }
    }
    merged.putAll(own);
    return Node.mapping(at, merged);
  }

  private static Node.Kind kind(ScalarNode scalar) {
    Tag tag = scalar.getTag();
    if (tag.equals(Tag.NULL)) {
      return Node.Kind.ABSENT;
    }
    if (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT)) {
      return Node.Kind.NUMBER;
    }
    boolean literal = scalar.getValue().equals("true") || scalar.getValue().equals("false");
    return tag.equals(Tag.BOOL) && literal ? Node.Kind.BOOLEAN : Node.Kind.STRING;
  }

  private static int lineAt(String text, int offset) {
    return 1 + CharMatcher.is('\n').countIn(text.substring(0, offset));
  }

  private static int line(org.yaml.snakeyaml.nodes.Node yaml) {
    return yaml.getStartMark().getLine() + 1;
  }
}
