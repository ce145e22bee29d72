package io.yarngpu.it.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.yarngpu.sandbox.support.Http;
import java.net.URI;
import java.net.http.HttpRequest;

/** Requests under simple authentication. */
final class Visitor {
  private Visitor() {}

  static URI as(String user, URI page) {
    String name = (page.getQuery() == null ? "?" : "&") + "user.name=" + user;
    return URI.create(page.toString().replaceFirst("#|$", name + "$0"));
  }

  static JsonNode json(String user, URI page) {
    return Http.json(as(user, page));
  }

  static int status(URI page) {
    return Http.send(HttpRequest.newBuilder(page)).statusCode();
  }
}
