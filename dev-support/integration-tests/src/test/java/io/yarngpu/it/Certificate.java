package io.yarngpu.it;

import static java.util.stream.Collectors.joining;

import io.yarngpu.sandbox.cluster.ClusterSpec;
import io.yarngpu.sandbox.support.Command;
import io.yarngpu.sandbox.support.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.rules.ExternalResource;

/** One self-signed certificate for loopback, which every daemon shows and ssl-client.xml trusts. */
public final class Certificate extends ExternalResource {
  private static final String PASSWORD = "for-tests";

  private final Path keys =
      Path.of(System.getProperty("java.io.tmpdir"), "yarn-gpu-" + UUID.randomUUID() + ".jks");

  /** A cluster that serves HTTPS alone. This rule must come before the cluster's. */
  public ClusterSpec cluster() {
    return new ClusterSpec()
        .set("yarn.http.policy", "HTTPS_ONLY")
        .file("ssl-server.xml", stores("server"))
        .file("ssl-client.xml", stores("client"));
  }

  private String stores(String side) {
    return Stream.of("keystore", "truststore")
        .flatMap(
            store ->
                Stream.of(
                    Map.entry(store + ".location", keys.toString()),
                    Map.entry(store + ".password", PASSWORD)))
        .map(
            setting ->
                "<property><name>ssl.%s.%s</name><value>%s</value></property>"
                    .formatted(side, setting.getKey(), setting.getValue()))
        .collect(joining("", "<configuration>", "</configuration>"));
  }

  @Override
  protected void before() {
    Command.run(
            System.getProperty("java.home") + "/bin/keytool",
            "-genkeypair",
            "-keyalg",
            "RSA",
            "-storetype",
            "JKS",
            "-dname",
            "CN=localhost",
            "-ext",
            "SAN=dns:localhost,ip:127.0.0.1",
            "-keystore",
            keys.toString(),
            "-storepass",
            PASSWORD,
            "-keypass",
            PASSWORD)
        .checkedOut();
    Io.permit(keys, "rw-r--r--");
  }

  @Override
  protected void after() {
    Io.run(() -> Files.delete(keys));
  }
}
