package io.yarngpu.discovery;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the driver as little as will keep the inventory true. For one thread. */
public final class Discovery {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final int MAX_CARDS_ASKED_SINGLY = 64;

  /** Polls between tries of a topology that could not be read: some drivers never give one. */
  private static final int TOPOLOGY_RETRY_POLLS = 40;

  private final Driver driver;
  private Map<String, List<MigInstance>> listedLayout = ImmutableMap.of();
  private MigListing listing = MigListing.EMPTY;
  private List<String> mappedCards = ImmutableList.of();
  private Topology topology = Topology.UNKNOWN;
  private int pollsSinceMapped;

  public Discovery(Driver driver) {
    this.driver = driver;
  }

  /** Describes every card that answers. The exit code matters only when none does. */
  public Inventory inventory() throws ProbeException, InterruptedException {
    ProgramOutput output = driver.run("-q", "-x");
    Inventory report = ReportReader.read(output.text());
    if (report.cards().isEmpty()) {
      if (!report.lostAddresses().isEmpty()) {
        report = askEachCard(report);
      } else if (!report.problems().isEmpty()) {
        throw new ProbeException(
            "nvidia-smi describes no usable GPU. "
                + String.join(" ", Iterables.limit(report.problems(), 3)));
      } else {
        throw new ProbeException(
            "nvidia-smi -q -x describes no GPU: it "
                + output.summary()
                + ". "
                + nextStep(output.exitCode()));
      }
    }
    return withMigNames(report);
  }

  /** One lost card can silence the whole report, while the others still answer by index. */
  private Inventory askEachCard(Inventory silenced) throws ProbeException, InterruptedException {
    List<Card> cards = new ArrayList<>();
    Set<String> lost = new TreeSet<>(silenced.lostAddresses());
    Set<String> problems = new LinkedHashSet<>(silenced.problems());
    String driverVersion = null;
    int silentInARow = 0;
    for (int index = 0; index < MAX_CARDS_ASKED_SINGLY && silentInARow <= lost.size(); index++) {
      Inventory one =
          ReportReader.read(driver.run("-q", "-x", "-i", Integer.toString(index)).text());
      lost.addAll(one.lostAddresses());
      problems.addAll(one.problems());
      if (one.cards().size() == 1) {
        cards.add(one.cards().get(0).toBuilder().index(index).build());
        driverVersion = one.driverVersion();
        silentInARow = 0;
      } else {
        silentInARow++;
      }
    }
    return Inventory.of(driverVersion, cards, lost, problems);
  }

  private Inventory withMigNames(Inventory report) throws InterruptedException {
    Map<String, List<MigInstance>> layout = new HashMap<>();
    report.cards().stream()
        .filter(card -> !card.instances().isEmpty())
        .forEach(card -> layout.put(card.uuid(), card.instances()));
    List<String> problems = new ArrayList<>(report.problems());
    if (!layout.isEmpty() && !layout.equals(listedLayout)) {
      listing = MigListing.EMPTY;
      try {
        listing = MigListing.read(driver.run("-L").text());
      } catch (ProbeException e) {
        problems.add(e.getMessage());
      }
    }
    listedLayout = layout;
    List<Card> cards = new ArrayList<>();
    for (Card unnamed : report.cards()) {
      Card card = listing.name(unnamed);
      cards.add(card);
      if (card.instances().stream().anyMatch(instance -> instance.uuid() == null)) {
        problems.add(
            "nvidia-smi -L gives no UUID for some MIG instances of "
                + card.label()
                + "; they are not offered.");
        listedLayout = ImmutableMap.of();
      }
    }
    return Inventory.of(report.driverVersion(), cards, report.lostAddresses(), problems);
  }

  /** The links between these cards, asked for again only when the cards change. */
  public Topology topology(Inventory inventory) throws InterruptedException {
    List<String> uuids = inventory.cards().stream().map(Card::uuid).collect(toImmutableList());
    boolean changed = !uuids.equals(mappedCards);
    boolean retry = topology.equals(Topology.UNKNOWN) && ++pollsSinceMapped >= TOPOLOGY_RETRY_POLLS;
    if (uuids.size() > 1 && (changed || retry)) {
      mappedCards = uuids;
      pollsSinceMapped = 0;
      try {
        topology = Topology.read(driver.run("topo", "-m").text(), uuids);
      } catch (ProbeException e) {
        if (changed) {
          // Links are by UUID, so the last matrix still holds for the cards that it names.
          LOG.warn("Granting GPUs without a new topology: {}", e.getMessage());
        }
      }
    }
    return topology;
  }

  /**
   * The cheap probe: the report of these cards alone, of which any may be missing. Their indexes
   * mean nothing, and their MIG instances have no names. {@code --query-compute-apps} would not do:
   * for a card that is lost or gone it prints nothing and exits with 0, just as for an empty one.
   */
  public ImmutableList<Card> describe(Set<String> uuids)
      throws ProbeException, InterruptedException {
    ProgramOutput output = driver.run("-q", "-x", "-i", String.join(",", uuids));
    ImmutableList<Card> cards = ReportReader.read(output.text()).cards();
    if (cards.isEmpty()) {
      throw new ProbeException("nvidia-smi -q -x -i " + output.summary() + ".");
    }
    return cards;
  }

  private static String nextStep(int exitCode) {
    switch (exitCode) {
      case 4:
        return "Let the NodeManager's user open /dev/nvidia*.";
      case 9:
        return "Load the NVIDIA kernel module (modprobe nvidia); under Secure Boot it must be"
            + " signed.";
      case 12:
      case 18:
        return "Install the NVML library that matches the kernel module, or reboot after a driver"
            + " upgrade.";
      default:
        return "Run nvidia-smi as the NodeManager's user, and read the kernel log.";
    }
  }
}
