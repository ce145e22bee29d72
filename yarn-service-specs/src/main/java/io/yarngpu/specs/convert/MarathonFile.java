package io.yarngpu.specs.convert;

import static io.yarngpu.specs.document.Wording.quote;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Files;
import io.yarngpu.specs.document.Node;
import io.yarngpu.specs.document.Problem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a Marathon app, a list of apps or a group. */
final class MarathonFile {
  private final Conversion conversion;

  /** Each app by its absolute id. */
  private final Map<String, Node> apps = new LinkedHashMap<>();

  /** The ids that each app depends on, its groups' included. */
  private final ListMultimap<String, Node> dependencies = ArrayListMultimap.create();

  /** The apps that each id of an app or a group stands for. */
  private final ListMultimap<String, String> members = ArrayListMultimap.create();

  private MarathonFile(Conversion conversion) {
    this.conversion = conversion;
  }

  static Project read(Node top, Conversion conversion) {
    return new MarathonFile(conversion).read(top);
  }

  private Project read(Node top) {
    conversion.findings.attemptEach(
        top.itemsOrSelf(), entry -> collect(entry, "/", ImmutableList.of()));
    if (apps.isEmpty() && !conversion.findings.hasErrors()) {
      throw new Problem(top.at(), "the group has no apps", "add one");
    }
    String root =
        top.has("apps") || top.has("groups") ? absolute("/", top.get("id").textOr("/")) : "/";
    List<Workload> workloads = new ArrayList<>();
    apps.forEach(
        (id, app) -> {
          String name = relative(root, id);
          if (conversion.selects(name, id)) {
            Workload work = new Workload(name, app.at());
            workloads.add(work);
            for (Node dependency : dependencies.get(id)) {
              List<String> targets =
                  members.containsKey(dependency.text())
                      ? members.get(dependency.text())
                      : ImmutableList.of(dependency.text());
              conversion.documents.limits().spend(dependency.at(), targets.size(), 0);
              targets.forEach(
                  target ->
                      work.dependencies.add(Node.string(dependency.at(), relative(root, target))));
            }
            if (conversion.findings.succeeds(() -> new MarathonApp(app, work, conversion).read())) {
              conversion.listUnread(app);
            }
          }
        });
    return Project.of(
        root.equals("/") && !workloads.isEmpty() ? workloads.get(0).name : root, workloads);
  }

  private void collect(Node entry, String parent, List<Node> inherited) {
    boolean isGroup = entry.has("apps") || entry.has("groups");
    String id = absolute(parent, isGroup ? entry.get("id").textOr(".") : entry.get("id").text());
    List<Node> needs = new ArrayList<>(inherited);
    entry
        .get("dependencies")
        .items()
        .forEach(need -> needs.add(Node.string(need.at(), absolute(parent, need.text()))));
    conversion.documents.limits().spend(entry.at(), needs.size(), id.length());
    if (isGroup) {
      conversion.findings.attemptEach(
          Iterables.concat(entry.get("apps").items(), entry.get("groups").items()),
          child -> collect(child, id, needs));
      entry.accountFor("apps", "groups");
      conversion.listUnread(entry);
    } else if (entry.has("containers")) {
      throw new Problem(
          entry.at(),
          "this is a Marathon pod, whose containers YARN cannot keep together",
          "write each container as an app");
    } else if (apps.putIfAbsent(id, entry) != null) {
      throw new Problem(entry.get("id").at(), "another app has the id " + quote(id), "rename one");
    } else {
      dependencies.putAll(id, needs);
      for (int end = id.length(); end > 0; end = id.lastIndexOf('/', end - 1)) {
        conversion.documents.limits().spend(entry.at(), 1, end);
        members.put(id.substring(0, end), id);
      }
    }
  }

  private static String absolute(String parent, String id) {
    return Files.simplifyPath(id.startsWith("/") ? id : parent + "/" + id);
  }

  private static String relative(String root, String id) {
    return id.substring(!root.equals("/") && id.startsWith(root + "/") ? root.length() + 1 : 1);
  }
}
