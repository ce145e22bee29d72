package io.yarngpu.specs.check;

import static io.yarngpu.specs.document.Wording.quote;

import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Longs;
import io.yarngpu.specs.document.Findings;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import io.yarngpu.specs.document.Wording;
import io.yarngpu.specs.yarn.GpuMentions;
import io.yarngpu.specs.yarn.GpuResources;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.yarn.service.api.records.PlacementScope;
import org.apache.hadoop.yarn.service.api.records.ResourceInformation;
import org.apache.hadoop.yarn.service.api.records.Service;

/**
 * Holds a spec's keys and types against the {@link Service} model of the installed Hadoop, which
 * itself skips unknown keys and rounds fractions down without a word.
 */
final class ModelCheck {
  private static final String ASK_FOR_GPU =
      "ask for GPUs in a component's resource, as \"additional\": {\"yarn.io/gpu\": {\"value\":"
          + " 1}}";

  /** Other schedulers' words, and keys that exist one level away. */
  private static final ImmutableMap<String, String> ELSEWHERE =
      ImmutableMap.<String, String>builder()
          .put("replicas", "number_of_containers")
          .put("instances", "number_of_containers")
          .put("number_of_containers", "number_of_containers")
          .put("command", "launch_command")
          .put("cmd", "launch_command")
          .put("launch_command", "launch_command")
          .put("image", "artifact.id")
          .put("env", "configuration.env")
          .put("environment", "configuration.env")
          .put("files", "configuration.files")
          .put("depends_on", "dependencies")
          .put("restart", "restart_policy")
          .put("restart_policy", "restart_policy")
          .put("placement_policy", "placement_policy")
          .put("readiness_check", "readiness_check")
          .put("cpus", "resource.cpus")
          .put("vcores", "resource.cpus")
          .put("mem", "resource.memory")
          .put("memory", "resource.memory")
          .put("additional", "resource.additional")
          .buildOrThrow();

  private final Findings findings;
  private final Map<Class<?>, Map<String, Type>> properties = new HashMap<>();

  private ModelCheck(Findings findings) {
    this.findings = findings;
  }

  static void check(Node spec, Findings findings) {
    new ModelCheck(findings).check(spec, Service.class);
  }

  private void check(Node node, Type type) {
    findings.attempt(
        () -> {
          if (type instanceof ParameterizedType) {
            checkCollection(node, (ParameterizedType) type);
          } else if (node.isPresent()) {
            checkValue(node, (Class<?>) type);
          }
        });
  }

  private void checkCollection(Node node, ParameterizedType type) {
    Type[] arguments = type.getActualTypeArguments();
    for (Node element :
        type.getRawType().equals(Map.class) ? node.fields().values() : node.items()) {
      if (!element.isPresent()) {
        findings.error(element.at(), "this entry is null", "give it a value, or remove it");
      }
      check(element, arguments[arguments.length - 1]);
    }
  }

  private void checkValue(Node node, Class<?> type) {
    if (type == ResourceInformation.class && node.isScalar()) {
      throw new Problem(
          node.at(), "a resource is an object, not a bare count", "write {\"value\": 1}");
    } else if (type.isEnum()) {
      checkChoice(node, type);
    } else if (type == Long.class || type == Integer.class) {
      checkInteger(node);
    } else if (type == Boolean.class) {
      if (!node.text().matches("[Tt]rue|[Ff]alse|TRUE|FALSE|0|1")) {
        throw new Problem(
            node.at(), quote(node.text()) + " is not a boolean", "write true or false");
      }
    } else if (type.getPackage().equals(Service.class.getPackage())) {
      Map<String, Type> known = properties.computeIfAbsent(type, ModelCheck::propertiesOf);
      node.fields()
          .forEach(
              (key, value) -> {
                Type valueType = known.get(key);
                if (valueType == null) {
                  unknownKey(key, value, known.keySet());
                } else {
                  check(value, valueType);
                }
              });
    } else {
      node.text();
    }
  }

  private static void checkInteger(Node node) {
    if (Longs.tryParse(node.text().trim()) != null) {
      return;
    }
    BigDecimal amount = node.amount();
    if (amount.compareTo(BigDecimal.ONE) < 0
        && amount.signum() > 0
        && node.at().path().contains("gpu")) {
      throw new Problem(
          node.at(),
          node.text() + " is not a whole number, and Hadoop would give the container no GPU",
          "write 1, or ask for part of a card with "
              + GpuResources.SHARE
              + " or "
              + GpuResources.MIG_PREFIX
              + "PROFILE");
    }
    long count = node.count();
    if (node.kind() == Node.Kind.STRING) {
      throw new Problem(
          node.at(),
          "Hadoop cannot read " + quote(node.text()) + " as a whole number",
          "write " + count);
    }
  }

  private static void checkChoice(Node node, Class<?> type) {
    List<String> choices = new ArrayList<>();
    for (Object constant : type.getEnumConstants()) {
      choices.add(((Enum<?>) constant).name());
    }
    // Hadoop's client reads a scope in lower case, and its server in upper case.
    String written = type == PlacementScope.class ? Ascii.toUpperCase(node.text()) : node.text();
    if (!choices.contains(written)) {
      throw new Problem(
          node.at(),
          quote(node.text()) + " is not a value that Hadoop knows here",
          Wording.didYouMean(written, choices));
    }
  }

  /** An error where the author plainly meant something by the key, else a warning. */
  private void unknownKey(String key, Node value, Set<String> known) {
    String message = "Hadoop ignores the unknown key " + quote(key);
    String place = ELSEWHERE.get(key);
    if (GpuMentions.in(key)) {
      findings.error(value.at(), message, ASK_FOR_GPU);
    } else if (Wording.closest(key, known).isPresent()) {
      findings.error(value.at(), message, Wording.didYouMean(key, known));
    } else if (place != null) {
      findings.error(value.at(), message, "did you mean a component's " + quote(place) + "?");
    } else if (!value.isScalar() && GpuMentions.in(value)) {
      findings.error(value.at(), message, ASK_FOR_GPU);
    } else {
      findings.warning(value.at(), message, "remove it, or " + Wording.didYouMean(key, known));
    }
  }

  private static Map<String, Type> propertiesOf(Class<?> type) {
    Map<String, Type> found = new TreeMap<>();
    for (Method method : type.getMethods()) {
      if (method.getName().startsWith("get")
          && method.getParameterCount() == 0
          && method.getDeclaringClass() != Object.class
          && !Modifier.isStatic(method.getModifiers())) {
        found.put(
            CaseFormat.UPPER_CAMEL.to(CaseFormat.LOWER_UNDERSCORE, method.getName().substring(3)),
            method.getGenericReturnType());
      }
    }
    return found;
  }
}
