package io.yarngpu.cli;

import com.google.common.base.Suppliers;
import io.yarngpu.config.CardSelector;
import io.yarngpu.config.GpuSettings;
import io.yarngpu.config.SettingsReader;
import io.yarngpu.discovery.Card;
import io.yarngpu.discovery.Discovery;
import io.yarngpu.discovery.Inventory;
import io.yarngpu.discovery.NvidiaSmi;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.Uuids;
import io.yarngpu.health.DrainFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import javax.annotation.Nullable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** How a command that runs on a node finds its settings and its cards. */
final class NodeOptions {
  @Option(
      names = "--nvidia-smi",
      paramLabel = "PATH",
      description = "nvidia-smi or its folder. Default: as in yarn-site.xml.")
  @Nullable
  private String nvidiaSmi;

  @Option(
      names = "--drain-dir",
      paramLabel = "DIR",
      description = "The folder of drained cards. Default: as in yarn-site.xml.")
  @Nullable
  private Path drainDir;

  private final Supplier<GpuSettings> settings =
      Suppliers.memoize(() -> SettingsReader.read(siteConfiguration()));

  /** The site's file alone: Hadoop's defaults take longer to load than the command takes to run. */
  private static Configuration siteConfiguration() {
    Configuration conf = new Configuration(false);
    conf.addResource(YarnConfiguration.YARN_SITE_CONFIGURATION_FILE);
    return conf;
  }

  GpuSettings settings() {
    return settings.get();
  }

  Inventory inventory() throws ProbeException, InterruptedException {
    return new Discovery(
            new NvidiaSmi(
                nvidiaSmi == null ? settings().nvidiaSmiPath() : nvidiaSmi,
                settings().discoveryTimeout()))
        .inventory();
  }

  Path drainDir() {
    return drainDir == null ? settings().drainDir() : drainDir;
  }

  DrainFolder drainFolder() {
    return new DrainFolder(drainDir());
  }

  /** The failure of a change to the drain folder, with the remedy. */
  IOException cannot(String change, IOException cause) {
    return new IOException(
        "Cannot "
            + change
            + " ("
            + cause
            + "). Run this as a user who may write "
            + drainDir()
            + ".",
        cause);
  }

  /** The UUID of the card that an operator's word names. */
  String uuidOf(CardSelector selector) throws ProbeException, InterruptedException {
    Inventory inventory = inventory();
    if (!Uuids.isCard(selector.text()) && !inventory.problems().isEmpty()) {
      throw new IllegalArgumentException(
          "Indexes cannot be trusted now; name the card by its UUID. "
              + String.join(" ", inventory.problems()));
    }
    return inventory.cards().stream()
        .filter(selector::matches)
        .map(Card::uuid)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "This node has no GPU "
                        + selector.text()
                        + ". `yarn gpu devices` lists its cards."));
  }

  /** A word that names no card is wrong usage. */
  static final class CardConverter implements CommandLine.ITypeConverter<CardSelector> {
    @Override
    public CardSelector convert(String text) {
      try {
        return CardSelector.parse(text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    }
  }
}
