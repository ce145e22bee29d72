package io.yarngpu.testing;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.yarngpu.discovery.Driver;
import io.yarngpu.discovery.ProbeException;
import io.yarngpu.discovery.ProgramOutput;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

/** A driver in memory, whose cards GPU-0, GPU-1 and so on can be changed while it is polled. */
public final class FakeDriver implements Driver {
  public static final String ECC_FAULT =
      "<ecc_errors><volatile><dram_uncorrectable>2</dram_uncorrectable></volatile></ecc_errors>";

  private final List<Integer> order = new ArrayList<>();
  private final Map<Integer, String> extraXml = new HashMap<>();
  private final SetMultimap<Integer, Integer> pids = HashMultimap.create();
  private final Map<String, ProgramOutput> scripted = new HashMap<>();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private String failure;

  public FakeDriver(int cards) {
    IntStream.range(0, cards).forEach(order::add);
  }

  public static String cardXml(int number, String extra) {
    return "<gpu id=\"x\">"
        + extra
        + "<product_name>Tesla T4</product_name><uuid>GPU-"
        + number
        + "</uuid><minor_number>"
        + number
        + "</minor_number><pci><pci_bus_id>00000000:0"
        + number
        + ":00.0</pci_bus_id></pci></gpu>\n";
  }

  public synchronized void show(List<Integer> cards) {
    order.clear();
    order.addAll(cards);
  }

  public synchronized void describe(int card, String xml) {
    extraXml.put(card, xml);
  }

  public synchronized void runOn(int card, Integer... processes) {
    pids.replaceValues(card, Arrays.asList(processes));
  }

  /** Null makes it work again. */
  public synchronized void failWith(String reason) {
    failure = reason;
  }

  public synchronized void answer(String arguments, int exitCode, String text) {
    scripted.put(arguments, ProgramOutput.of(exitCode, text));
  }

  public long calls(String prefix) {
    return calls.stream().filter(call -> call.startsWith(prefix)).count();
  }

  @Override
  public synchronized ProgramOutput run(String... arguments) throws ProbeException {
    String call = String.join(" ", arguments);
    calls.add(call);
    if (failure != null) {
      throw new ProbeException(failure);
    }
    if (scripted.containsKey(call)) {
      return scripted.get(call);
    }
    if (call.startsWith("-q -x")) {
      List<String> asked = arguments.length > 2 ? Splitter.on(',').splitToList(arguments[3]) : null;
      String cards =
          order.stream()
              .filter(card -> asked == null || asked.contains("GPU-" + card))
              .map(this::xmlOf)
              .collect(joining());
      return cards.isEmpty()
          ? ProgramOutput.of(6, "No devices were found")
          : ProgramOutput.of(
              0,
              "<nvidia_smi_log><driver_version>580.1</driver_version>"
                  + cards
                  + "</nvidia_smi_log>");
    }
    return ProgramOutput.of(2, "Invalid combination of input arguments.");
  }

  private String xmlOf(int card) {
    String processes =
        pids.get(card).stream()
            .map(pid -> "<process_info><pid>" + pid + "</pid></process_info>")
            .collect(joining());
    return cardXml(
        card, extraXml.getOrDefault(card, "") + "<processes>" + processes + "</processes>");
  }
}
