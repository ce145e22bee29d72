package io.yarngpu.web;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.MoreObjects;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import com.google.common.net.HttpHeaders;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URL;
import java.util.Collections;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;

/** Serves /gpus, its files and /gpus/api. Hadoop's filters have authenticated the request. */
public final class PageServlet extends HttpServlet {
  static final String SITE = "io.yarngpu.web.site";
  static final String ANONYMOUS_USER = "io.yarngpu.web.anonymous-user";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Pattern FILE = Pattern.compile("/([a-z]+\\.(js|css))");
  private static final String ONLY_OUR_OWN_FILES =
      "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
          + " base-uri 'none'; form-action 'none'";
  private static final int BUFFER_BYTES = 1 << 15;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Site site = (Site) getServletContext().getAttribute(SITE);
    String path = Strings.nullToEmpty(request.getPathInfo());
    Matcher file = FILE.matcher(path);
    response.setHeader(HttpHeaders.CONTENT_SECURITY_POLICY, ONLY_OUR_OWN_FILES);
    response.setHeader(HttpHeaders.X_CONTENT_TYPE_OPTIONS, "nosniff");
    if (path.isEmpty()) {
      sendFile(site.daemon().webApp + ".html", "text/html", response);
    } else if (path.equals("/")) {
      // The page's links are relative, so that it also works behind a gateway's prefix.
      response.sendRedirect("../gpus");
    } else if (path.equals("/api")) {
      sendApi(site, request, response);
    } else if (file.matches()) {
      sendFile(
          file.group(1), file.group(2).equals("js") ? "text/javascript" : "text/css", response);
    } else {
      response.sendError(HttpServletResponse.SC_NOT_FOUND);
    }
  }

  private static void sendFile(String name, String type, HttpServletResponse response)
      throws IOException {
    URL resource = PageServlet.class.getResource(name);
    if (resource == null) {
      response.sendError(HttpServletResponse.SC_NOT_FOUND);
      return;
    }
    response.setContentType(type + "; charset=utf-8");
    Resources.copy(resource, response.getOutputStream());
  }

  private void sendApi(Site site, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    // Hadoop's own pages let a request without a name see everything. Here it is the static user.
    String user =
        MoreObjects.firstNonNull(
            Strings.emptyToNull(request.getRemoteUser()),
            (String) getServletContext().getAttribute(ANONYMOUS_USER));
    response.setContentType("application/json; charset=utf-8");
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    Site.Reply reply;
    try {
      reply =
          site.reply(
              Viewer.of(user, request.getRemoteAddr()),
              Maps.transformValues(request.getParameterMap(), values -> values[0]));
    } catch (IllegalArgumentException e) {
      response.setStatus(HttpServletResponse.SC_BAD_REQUEST);
      reply = json -> json.writeObject(Collections.singletonMap("error", e.getMessage()));
    }
    OutputStream body = response.getOutputStream();
    if (Strings.nullToEmpty(request.getHeader(HttpHeaders.ACCEPT_ENCODING)).contains("gzip")) {
      response.setHeader(HttpHeaders.CONTENT_ENCODING, "gzip");
      body = new QuickGzip(body);
    }
    // Not closed after a failure, which would end the document as if it were whole.
    JsonGenerator json = JSON.createGenerator(body);
    reply.write(json);
    json.close();
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
