package io.yarngpu.docker;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.linux.runtime.docker.DockerRunCommand;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.runtime.ContainerExecutionException;

/** Refuses the parts of a {@code docker run} that could reach a GPU outside the grant. */
final class WideningGuard {
  private static final CharMatcher ENDS_A_LINE = CharMatcher.anyOf("\n\r\0");
  private static final CharMatcher ENDS_A_NAME = ENDS_A_LINE.or(CharMatcher.is('='));
  private static final ImmutableList<String> MOUNT_KEYS =
      ImmutableList.of("mounts", "ro-mounts", "rw-mounts");
  private static final Pattern DEVICE_REQUEST =
      Pattern.compile("/*(var/)?run/nvidia-container-devices.*");

  private WideningGuard() {}

  static void check(DockerRunCommand command) throws ContainerExecutionException {
    for (Map.Entry<String, String> variable : command.getEnv().entrySet()) {
      checkVariable(variable.getKey(), Strings.nullToEmpty(variable.getValue()));
    }
    for (String key : MOUNT_KEYS) {
      for (String mounts :
          command.getDockerCommandWithArguments().getOrDefault(key, ImmutableList.of())) {
        // container-executor splits at commas, wherever they came from.
        for (String mount : Splitter.on(',').split(mounts)) {
          checkMount(mount);
        }
      }
    }
  }

  private static void checkVariable(String name, String value) throws ContainerExecutionException {
    if (ENDS_A_NAME.matchesAnyOf(name) || ENDS_A_LINE.matchesAnyOf(value)) {
      throw new ContainerExecutionException(
          "The variable "
              + ENDS_A_LINE.replaceFrom(name, ' ')
              + " holds a line break, or its name holds '='. In ENTRYPOINT mode Docker would read"
              + " the rest as another variable. Encode the value, or pass it in a file.");
    }
  }

  private static void checkMount(String mount) throws ContainerExecutionException {
    List<String> parts = Splitter.on(':').trimResults().splitToList(mount);
    if (Files.simplifyPath(parts.get(0)).startsWith("/dev/nvidia")
        || (parts.size() > 1
            && DEVICE_REQUEST.matcher(Files.simplifyPath(parts.get(1))).matches())) {
      throw new ContainerExecutionException(
          "The mount "
              + mount
              + " asks for an NVIDIA device outside YARN's grant. Remove it, and ask for GPUs with"
              + " the resource yarn.io/gpu.");
    }
  }
}
