package io.yarngpu.specs.convert;

import static io.yarngpu.specs.document.Wording.quote;

import io.yarngpu.specs.document.Findings;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import io.yarngpu.specs.yarn.GpuMentions;
import io.yarngpu.specs.yarn.GpuResources;
import java.util.List;
import java.util.stream.Collectors;

/** Reads the five ways in which a Compose service asks for GPUs, and Swarm's other resources. */
final class ComposeDevices {
  private static final String CDI_PREFIX = "nvidia.com/gpu=";

  private final Node service;
  private final Workload work;
  private final Conversion conversion;
  private final DeviceLists lists;

  ComposeDevices(Node service, Workload work, Conversion conversion) {
    this.service = service;
    this.work = work;
    this.conversion = conversion;
    this.lists = new DeviceLists(work, conversion);
  }

  void read() {
    Findings findings = conversion.findings;
    Node reservations = service.get("deploy", "resources", "reservations");
    findings.attemptEach(reservations.get("generic_resources").items(), this::readGeneric);
    findings.attemptEach(
        reservations.get("devices").items(), request -> readRequest(request, false));
    findings.attemptEach(
        service.get("gpus").itemsOrSelf(),
        request -> {
          if (request.isMapping()) {
            readRequest(request, true);
          } else {
            lists.addCount(request);
          }
        });
    findings.attemptEach(service.get("devices").items(), this::readHostDevice);
    Node runtime = service.get("runtime");
    if (runtime.isPresent() && !runtime.text().equals("nvidia")) {
      conversion.leftOut(runtime, "the node chooses the Docker runtime");
    }
    if (work.devices() == 0 && work.unknownGpus == null) {
      lists.addFromEnvironment(
          runtime.textOr("").equals("nvidia") ? runtime : Node.absent(runtime.at()));
    }
  }

  private void readGeneric(Node entry) {
    boolean named = entry.has("named_resource_spec");
    Node spec = entry.get(named ? "named_resource_spec" : "discrete_resource_spec");
    String kind = spec.get("kind").text();
    String resource = GpuResources.intendedName(kind).orElse(kind);
    work.addResource(resource, spec.at(), named ? 1 : spec.get("value").count());
    if (named) {
      conversion.leftOut(spec.get("value"), "the node chooses which unit a container gets");
    }
    if (!GpuResources.isDevice(resource)) {
      conversion.findings.note(
          spec.at(),
          quote(kind)
              + " becomes a YARN resource of that name, which the cluster must declare"
              + (GpuMentions.in(kind)
                  ? "; it brings no GPU unless you pass " + work.option("--gpus", "N")
                  : ""));
    }
  }

  private void readRequest(Node request, boolean isGpu) {
    List<String> capabilities =
        request.get("capabilities").itemsOrSelf().stream()
            .map(Node::text)
            .collect(Collectors.toList());
    Node driver = request.get("driver");
    List<Node> ids = request.get("device_ids").itemsOrSelf();
    Node count = request.get("count");
    boolean nvidia =
        driver.textOr("").equals("nvidia")
            || (driver.textOr("").equals("cdi")
                && ids.stream().allMatch(id -> id.text().startsWith(CDI_PREFIX)));
    if (!nvidia && !isGpu && !capabilities.contains("gpu")) {
      conversion.leftOut(request, "YARN grants no such device");
    } else if (!nvidia && driver.isPresent()) {
      work.unknownGpus =
          new Problem(
              driver.at(),
              "the driver "
                  + quote(driver.text())
                  + " is not NVIDIA's, whose GPUs are the only ones granted",
              "to use those, pass " + work.option("--gpus", "N"));
    } else if (!ids.isEmpty()) {
      lists.addIds(
          request.get("device_ids").at(),
          ids.stream()
              .map(id -> id.text().replace(CDI_PREFIX, ""))
              .collect(Collectors.joining(",")));
    } else if (count.isPresent()) {
      lists.addCount(count);
    } else {
      work.gpusUnknown(request.at(), "with no count this asks for all of a node's GPUs");
    }
    List<String> driverCapabilities =
        capabilities.stream()
            .filter(name -> !name.equals("gpu") && !name.equals("nvidia"))
            .collect(Collectors.toList());
    if (!driverCapabilities.isEmpty() && (nvidia || capabilities.contains("gpu"))) {
      work.environment.putIfAbsent(
          "NVIDIA_DRIVER_CAPABILITIES",
          Node.string(request.at(), String.join(",", driverCapabilities)));
    }
  }

  private void readHostDevice(Node device) {
    String source = (device.isMapping() ? device.get("source") : device).text();
    if (source.startsWith(CDI_PREFIX)) {
      lists.addIds(device.at(), source.substring(CDI_PREFIX.length()));
    } else if (source.matches("/dev/nvidia\\d+(:.*)?")) {
      lists.addIds(device.at(), source);
    } else {
      conversion.leftOut(
          device,
          source.startsWith("/dev/nvidia")
              ? "the node adds the driver's devices"
              : "a spec cannot pass a host device");
    }
  }
}
