package io.yarngpu.sandbox.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.yarngpu.sandbox.cluster.Cluster;
import io.yarngpu.sandbox.support.Io;
import io.yarngpu.sandbox.support.Users;
import io.yarngpu.sandbox.support.Waiting;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.annotation.Nullable;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationAttemptState;
import org.apache.hadoop.yarn.client.api.AMRMClient;
import org.apache.hadoop.yarn.client.api.AMRMClient.ContainerRequest;
import org.apache.hadoop.yarn.client.api.NMClient;
import org.apache.hadoop.yarn.client.api.NMTokenCache;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.util.Records;

/** A YARN application whose master runs in this JVM, so its containers start within moments. */
public final class App implements AutoCloseable {
  private static final int HEARTBEAT_MILLIS = 50;
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setDaemon(true).setNameFormat("app-master-%d").build();

  private final Cluster cluster;
  private final ApplicationId id;
  private final AMRMClient<ContainerRequest> scheduler = AMRMClient.createAMRMClient();
  private final NMClient nodeClient = NMClient.createNMClient();
  private final ScheduledExecutorService heartbeats =
      Executors.newSingleThreadScheduledExecutor(THREADS);
  private final ExecutorService launches = Executors.newCachedThreadPool(THREADS);
  private final Map<Long, Job> waiting = new HashMap<>();
  private final Map<ContainerId, Job> running = new HashMap<>();
  private long lastRequestId;
  private volatile @Nullable Exception heartbeatFailure;

  private App(Cluster cluster, ApplicationId id) {
    this.cluster = cluster;
    this.id = id;
  }

  public static App start(Cluster cluster) {
    return start(cluster, Users.jobUser(), submission -> {});
  }

  /** Submits as the user, once the edit has set a name, a queue, ACLs or the like. */
  public static App start(
      Cluster cluster, String userName, Consumer<ApplicationSubmissionContext> edit) {
    UserGroupInformation user = UserGroupInformation.createRemoteUser(userName);
    PrivilegedExceptionAction<App> start =
        () -> {
          App app = new App(cluster, submit(cluster, user, edit));
          app.register();
          return app;
        };
    return Io.call(() -> user.doAs(start));
  }

  private static ApplicationId submit(
      Cluster cluster, UserGroupInformation user, Consumer<ApplicationSubmissionContext> edit)
      throws Exception {
    try (YarnClient client = YarnClient.createYarnClient()) {
      client.init(cluster.clientConf());
      client.start();
      ApplicationSubmissionContext submission =
          client.createApplication().getApplicationSubmissionContext();
      submission.setApplicationName("sandbox");
      submission.setUnmanagedAM(true);
      submission.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
      edit.accept(submission);
      ApplicationId id = client.submitApplication(submission);
      Waiting.until(
          () ->
              client.getApplicationAttempts(id).stream()
                  .anyMatch(
                      attempt ->
                          attempt.getYarnApplicationAttemptState()
                              == YarnApplicationAttemptState.LAUNCHED),
          () -> id + " to be launched");
      user.addToken(client.getAMRMToken(id));
      return id;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A heartbeat keeps its own failure.
  private void register() throws Exception {
    NMTokenCache tokens = new NMTokenCache();
    scheduler.setNMTokenCache(tokens);
    scheduler.init(cluster.clientConf());
    scheduler.start();
    nodeClient.setNMTokenCache(tokens);
    nodeClient.init(cluster.clientConf());
    nodeClient.cleanupRunningContainersOnStop(false);
    nodeClient.start();
    scheduler.registerApplicationMaster("localhost", -1, "");
    heartbeats.scheduleWithFixedDelay(this::heartbeat, 0, HEARTBEAT_MILLIS, MILLISECONDS);
  }

  public ApplicationId id() {
    return id;
  }

  /** For what {@link Request} does not cover, such as resizing. */
  public AMRMClient<ContainerRequest> scheduler() {
    return scheduler;
  }

  /** For what {@link Job} does not cover, such as upgrading a container. */
  public NMClient nodeClient() {
    return nodeClient;
  }

  Cluster cluster() {
    return cluster;
  }

  /** Asks for the container, which is started as soon as it is allocated. Does not wait. */
  public synchronized Job submit(Request request) {
    Job job = new Job(this, request.toContainerRequest(++lastRequestId), request.toLaunchContext());
    waiting.put(lastRequestId, job);
    scheduler.addContainerRequest(job.request);
    return job;
  }

  public List<Job> submit(int count, Request request) {
    return IntStream.range(0, count).mapToObj(unused -> submit(request)).toList();
  }

  synchronized void release(Job job) {
    if (waiting.values().remove(job)) {
      scheduler.removeContainerRequest(job.request);
    } else if (!job.isWaiting()) {
      scheduler.releaseAssignedContainer(job.allocation.join().getId());
    }
  }

  private void heartbeat() {
    try {
      AllocateResponse response = cluster.inTurn(() -> scheduler.allocate(0));
      heartbeatFailure = null;
      response.getAllocatedContainers().forEach(this::allocated);
      response.getCompletedContainersStatuses().forEach(this::ended);
    } catch (Exception e) {
      heartbeatFailure = e;
    }
  }

  /** Throws while the ResourceManager rejects the requests, as it does one larger than any node. */
  void checkHeartbeat() {
    Exception failure = heartbeatFailure;
    if (failure != null) {
      throw new IllegalStateException("The ResourceManager refused: " + failure, failure);
    }
  }

  private synchronized void allocated(Container container) {
    Job job = waiting.remove(container.getAllocationRequestId());
    if (job == null) {
      // A request that was withdrawn or served while it was on its way.
      scheduler.releaseAssignedContainer(container.getId());
      return;
    }
    scheduler.removeContainerRequest(job.request);
    running.put(container.getId(), job);
    job.allocation.complete(container);
    launches.execute(() -> launch(job, container));
  }

  private void launch(Job job, Container container) {
    try {
      nodeClient.startContainer(container, job.launchContext);
      job.start.complete(container);
    } catch (Exception e) {
      scheduler.releaseAssignedContainer(container.getId());
      job.start.completeExceptionally(e);
    }
  }

  private synchronized void ended(ContainerStatus status) {
    Job job = running.remove(status.getContainerId());
    if (job != null) {
      job.end.complete(status);
    }
  }

  /** Ends the application. Its containers die a moment later. */
  @Override
  public void close() {
    heartbeats.shutdownNow();
    launches.shutdownNow();
    Io.run(() -> cluster.client().killApplication(id));
    scheduler.stop();
    nodeClient.stop();
  }
}
