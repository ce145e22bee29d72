package io.yarngpu.doctor;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.auto.value.AutoValue;
import com.google.common.base.CharMatcher;
import io.yarngpu.web.Words;
import java.util.Optional;

/** The result of one check. */
@AutoValue
public abstract class Finding {
  /** Only a failure makes the doctor exit with 1. */
  public enum Status {
    OK,
    WARN,
    FAIL,
    NOT_CHECKED
  }

  public abstract String check();

  public abstract Status status();

  /** One line: what was found and, unless all is well, what to do. */
  public abstract String message();

  /** The setting to change, where a setting is the cause. */
  public abstract Optional<Remedy> remedy();

  static Finding ok(String check, String message) {
    return of(check, Status.OK, message);
  }

  static Finding warn(String check, String message) {
    return of(check, Status.WARN, message);
  }

  static Finding fail(String check, String message) {
    return of(check, Status.FAIL, message);
  }

  static Finding notChecked(String check, String message) {
    return of(check, Status.NOT_CHECKED, message);
  }

  private static Finding of(String check, Status status, String message) {
    return new AutoValue_Finding(check, status, oneLine(message), Optional.empty());
  }

  /** The same finding, ending in the setting that mends it. */
  final Finding set(Object file, String key, String value) {
    return new AutoValue_Finding(
        check(),
        status(),
        oneLine(
            message()
                + " In "
                + file
                + " set "
                + key
                + " to "
                + (value.isEmpty() ? "the empty value" : value)
                + "."),
        Optional.of(new AutoValue_Finding_Remedy(file.toString(), key, value)));
  }

  public final ObjectNode toJson() {
    return JsonNodeFactory.instance
        .objectNode()
        .put("check", check())
        .put("status", Words.of(status()))
        .put("message", message())
        .put("file", remedy().map(Remedy::file).orElse(null))
        .put("key", remedy().map(Remedy::key).orElse(null))
        .put("value", remedy().map(Remedy::value).orElse(null));
  }

  private static String oneLine(String text) {
    return CharMatcher.whitespace().or(CharMatcher.javaIsoControl()).trimAndCollapseFrom(text, ' ');
  }

  /** A value to give a key in a file. */
  @AutoValue
  public abstract static class Remedy {
    public abstract String file();

    public abstract String key();

    public abstract String value();
  }
}
