package io.yarngpu.specs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Files as people save them, broken files and oversized ones. */
public class InputTest {
  private static final String COMPOSE =
      "services:\n  a:\n    image: cuda\n    command: >\n      run\n      fast\n    gpus: 2\n";

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  private Run convert(String name, String text) {
    return Run.of("convert", Run.write(folder, name, text));
  }

  @Test
  public void savedFormsGiveTheSameSpec() {
    String clean = convert("a.yaml", COMPOSE).out;
    assertThat(clean).contains("run,fast");
    for (String form :
        ImmutableList.of(
            "\ufeff" + COMPOSE,
            COMPOSE.replace("\n", "\r\n"),
            COMPOSE.replace("2", "\"2\""),
            "# top\n---\n" + COMPOSE.replace("2", "2 # two") + "---\n")) {
      assertThat(convert("a.yaml", form).out).isEqualTo(clean);
    }
    assertThat(convert("a.yaml", COMPOSE + "    ports: [{target: 80.0, published: 0.0}]").env())
        .containsValue(":80");
    String app = Run.json("{'id': 'a',\n'cmd': 'run', 'gpus': 2}");
    assertThat(convert("a.json", "\ufeff" + app.replace("\n", "\r\n\t").replace("2", "\"2\"")).out)
        .isEqualTo(convert("a.json", app).out)
        .contains("yarn.io/gpu");
  }

  @Test
  public void unreadableInputNamesTheCause() throws IOException {
    convert("a.json", "{\"components\": [\n1,\n]}")
        .assertRefused("a.json:3: error: not valid JSON");
    convert("a.yaml", "services:\n\ta: 1").assertRefused("a.yaml:2: error: not valid YAML");
    convert("a.yaml", "services:\n  a: \u0001").assertRefused("a.yaml:2: error", "U+0001");
    convert("a.yaml", COMPOSE.replace("image: ", "image:\u00a0"))
        .assertRefused("line 3 holds a no-break space");
    convert("a.yaml", "```yaml\n" + COMPOSE + "```").assertRefused("Markdown's code fence");
    convert("a.json", "```json\n{}\n```").assertRefused("Markdown's code fence");
    convert("a.yaml", "# nothing").assertRefused("empty");
    convert("a.yaml", "hello").assertRefused("not a YARN, Compose, Marathon or Kubernetes file");
    convert("a.yaml", COMPOSE + "    gpus: 1").assertRefused("already set on line 7");
    Run.of("convert", Paths.get("missing.yaml")).assertRefused("no such file");
    Run.of("convert", folder.getRoot().toPath()).assertRefused("cannot be read");
    Run.of("convert", Files.write(folder.newFile().toPath(), new byte[] {'a', (byte) 0xe9, 'b'}))
        .assertRefused("not UTF-8");
  }

  @Test
  public void inputPastALimitIsRefused() {
    convert("a.json", Strings.repeat(" ", 5 << 20)).assertRefused("limit of 4 MiB");
    convert("a.json", Strings.repeat("[", 100_000)).assertRefused("limit of 64 levels");
    convert("a.yaml", Strings.repeat("[", 100_000)).assertRefused("64");
    convert("a.yaml", "a: " + Strings.repeat("x", 200_000)).assertRefused("line is longer");
    convert("a.yaml", "services: &a {b: *a}").assertRefused("limit of 64 levels");
    convert("a.yaml", "services: {a: {extends: a}}").assertRefused("limit of 64 levels");
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x]\n");
    StringBuilder variables = new StringBuilder("V0=xx\n");
    for (int i = 1; i < 50; i++) {
      aliases.append(String.format("a%d: &a%<d [*a%d, *a%<d]%n", i, i - 1));
      variables.append(String.format("V%d=${V%d}${V%<d}%n", i, i - 1));
    }
    convert("a.yaml", aliases.toString()).assertRefused("limit of 500000 values");
    Run.write(folder, ".env", variables.toString());
    convert("a.yaml", COMPOSE).assertRefused("characters");
  }

  @Test
  public void aThousandComponentsMayShareAnAnchorAndFormAChain() {
    StringBuilder text = new StringBuilder("services:\n  s0: &base {image: cuda, gpus: 1}\n");
    for (int i = 1; i < 1000; i++) {
      text.append("  s" + i + ": {<<: *base, depends_on: [s" + (i - 1) + "]}\n");
    }
    assertThat(convert("a.yaml", text.toString()).service().getComponents()).hasSize(1000);
  }

  @Test
  public void noBrokenValueGivesAStackTraceOrASpecThatFailsCheck() throws IOException {
    for (String name : ImmutableList.of("compose.yaml", "marathon.json", "kubernetes.yaml")) {
      Path sample = Paths.get("src/test/resources", name);
      assertThat(Run.of("convert", sample).service().getComponents()).isNotEmpty();
      for (String mutation : Mutations.of(name, new String(Files.readAllBytes(sample), UTF_8))) {
        Run run = convert("mutation.json", mutation);
        if (run.exitCode == 0) {
          assertThat(Run.of("check", Run.write(folder, "spec.json", run.out)).out)
              .as(mutation)
              .contains(": 0 errors");
        } else {
          run.assertRefused("error: ", "fix: ");
        }
      }
    }
  }
}
