package dev.isinglass.engine;

import dev.isinglass.cluster.ClusterMode;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.offload.device.Devices;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/// What a caller may choose for one query. None of it changes an answer, except that
/// `skipDamagedFiles` leaves rows out.
///
/// @param device `metal` or `cpu`; null for the best available
/// @param timeout null for the engine's default
/// @param dictionary whether result batches may keep repeated strings as dictionary codes
/// @param fileBoxes whether the last report says where on the map each scan's files lie
/// @param pageCache whether decompressed pages may come from memory, and stay there
public record QueryOptions(
    boolean hooks,
    boolean pruning,
    OffloadMode offload,
    @Nullable String device,
    @Nullable Duration timeout,
    boolean skipDamagedFiles,
    boolean dictionary,
    ClusterMode cluster,
    boolean fileBoxes,
    boolean pageCache) {
  public static final QueryOptions DEFAULT =
      new QueryOptions(true, true, OffloadMode.AUTO, null, null, false, false);

  /// Every optimisation off: the answer that all others must give.
  public static final QueryOptions PLAIN =
      DEFAULT
          .withHooks(false)
          .withPruning(false)
          .withOffload(OffloadMode.OFF)
          .withCluster(ClusterMode.OFF)
          .withPageCache(false);

  public QueryOptions {
    if (timeout != null && !timeout.isPositive()) {
      throw new IsinglassException(ErrorCode.BAD_REQUEST, "The time-out must be positive");
    }
    if (device != null && !device.equals(Devices.METAL) && !device.equals(Devices.CPU)) {
      throw new IsinglassException(
          ErrorCode.BAD_REQUEST, "The device must be metal or cpu, not " + device);
    }
  }

  /// With [ClusterMode#AUTO], and no boxes.
  public QueryOptions(
      boolean hooks,
      boolean pruning,
      OffloadMode offload,
      @Nullable String device,
      @Nullable Duration timeout,
      boolean skipDamagedFiles,
      boolean dictionary) {
    this(
        hooks,
        pruning,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        ClusterMode.AUTO,
        false,
        true);
  }

  public QueryOptions withCluster(ClusterMode mode) {
    return new QueryOptions(
        hooks,
        pruning,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        mode,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withFileBoxes(boolean on) {
    return new QueryOptions(
        hooks,
        pruning,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        on,
        pageCache);
  }

  public QueryOptions withPageCache(boolean on) {
    return new QueryOptions(
        hooks,
        pruning,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        on);
  }

  public QueryOptions withHooks(boolean on) {
    return new QueryOptions(
        on,
        pruning,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withPruning(boolean on) {
    return new QueryOptions(
        hooks,
        on,
        offload,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withOffload(OffloadMode mode) {
    return new QueryOptions(
        hooks,
        pruning,
        mode,
        device,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withDevice(String name) {
    return new QueryOptions(
        hooks,
        pruning,
        offload,
        name,
        timeout,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withTimeout(Duration limit) {
    return new QueryOptions(
        hooks,
        pruning,
        offload,
        device,
        limit,
        skipDamagedFiles,
        dictionary,
        cluster,
        fileBoxes,
        pageCache);
  }

  public QueryOptions withSkipDamagedFiles(boolean on) {
    return new QueryOptions(
        hooks, pruning, offload, device, timeout, on, dictionary, cluster, fileBoxes, pageCache);
  }
}
