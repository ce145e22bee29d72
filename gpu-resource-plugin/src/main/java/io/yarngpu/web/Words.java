package io.yarngpu.web;

import com.google.common.base.CaseFormat;

/** How the API and the terminal name states and amounts. */
public final class Words {
  private Words() {}

  /** Such as "out-of-service". */
  public static String of(Enum<?> constant) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, constant.name());
  }

  /** Such as "1 failure" or "2 failures". */
  public static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }

  /** Such as "45 s" or "20 min". */
  public static String span(long seconds) {
    return seconds < 120 ? seconds + " s" : seconds / 60 + " min";
  }
}
