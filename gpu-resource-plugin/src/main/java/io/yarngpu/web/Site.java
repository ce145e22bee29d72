package io.yarngpu.web;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Map;

/** What one daemon serves at /gpus/api. */
public interface Site {
  /** The two daemons, and what differs between their web servers. */
  enum Daemon {
    NODE_MANAGER("node", "List of Containers"),
    RESOURCE_MANAGER("cluster", "Scheduler");

    /** Hadoop's name for the web application, which is also the path of its classic pages. */
    final String webApp;

    /** The entry of the classic navigation that ours follows. */
    final String lastLink;

    Daemon(String webApp, String lastLink) {
      this.webApp = webApp;
      this.lastLink = lastLink;
    }
  }

  Daemon daemon();

  /** One document, which is streamed. */
  interface Reply {
    void write(JsonGenerator json) throws IOException;
  }

  /**
   * What the viewer may see, from snapshots alone.
   *
   * @throws IllegalArgumentException for a parameter whose value cannot be used
   */
  Reply reply(Viewer viewer, Map<String, String> parameters);
}
