package io.yarngpu.web;

import io.yarngpu.config.Durations;
import io.yarngpu.config.Keys;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of the pages. A wrong value must stop no daemon, so it gives way to the default. */
public enum WebSettings {
  IDLE_AFTER(Keys.IDLE_AFTER, "10m"),
  CLUSTER_VIEW_INTERVAL(Keys.CLUSTER_VIEW_INTERVAL, "10s");

  private static final Logger LOG = LoggerFactory.getLogger(WebSettings.class);

  private final String key;
  private final String defaultText;

  WebSettings(String key, String defaultText) {
    this.key = key;
    this.defaultText = defaultText;
  }

  public String key() {
    return key;
  }

  public String defaultText() {
    return defaultText;
  }

  /** Throws {@link IllegalArgumentException} for a value that cannot be used. */
  public Duration parse(Configuration conf) {
    String text = conf.getTrimmed(key, "");
    return Durations.parse(text.isEmpty() ? defaultText : text);
  }

  public Duration from(Configuration conf) {
    try {
      return parse(conf);
    } catch (IllegalArgumentException e) {
      LOG.warn("Using {} for {}: {}", defaultText, key, e.getMessage());
      return Durations.parse(defaultText);
    }
  }
}
