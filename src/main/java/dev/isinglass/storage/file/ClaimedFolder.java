package dev.isinglass.storage.file;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// A folder that a format reads as one file, as a Zarr store is. Its version covers every file
/// below it, and it hands out only the versions of them that were listed.
public final class ClaimedFolder implements StoredFile {
  private static final HashFunction HASH = Hashing.murmur3_128();

  private final Folder folder;
  private final List<String> documents = new ArrayList<>();

  /// Sorted hashes of the members' paths, and of their paths with their versions.
  private final long[] paths;

  private final long[] versions;
  /// The members of a remote folder, in the order of [#paths]. Looking one up would take a request.
  private final List<Listed> remotes = new ArrayList<>();

  private @Nullable RemoteFile anyRemote;
  private long size;
  private boolean settled = true;
  private @Nullable UnreachableFile unreachable;
  private final String version;

  private record Listed(long path, long size, String version) {}

  private ClaimedFolder(Folder folder, Set<String> documentNames) {
    this.folder = folder;
    LongStream.Builder pathHashes = LongStream.builder();
    LongStream.Builder versionHashes = LongStream.builder();
    folder.walk(
        (_, _) -> true,
        file -> {
          if (file instanceof RemoteFile remote) {
            anyRemote = remote;
            remotes.add(new Listed(hash(file.path()), file.size(), file.version()));
          }
          if (file instanceof UnreachableFile closed) {
            unreachable = closed;
          }
          if (documentNames.contains(file.name())) {
            documents.add(file.path().substring(prefix().length()));
          }
          size += file.size();
          settled &= file.isSettled();
          pathHashes.add(hash(file.path()));
          versionHashes.add(versionHash(file));
        });
    remotes.sort(Comparator.comparingLong(Listed::path));
    paths = pathHashes.build().sorted().toArray();
    versions = versionHashes.build().sorted().toArray();
    version = versions.length + " " + Long.toHexString(Arrays.stream(versions).sum());
  }

  /// Lists the folder. If a part of it is out of reach, so is the whole: what that part hides
  /// would otherwise pass for absent.
  ///
  /// @param documentNames the names of the files that [#documents] lists
  public static StoredFile of(Folder folder, Set<String> documentNames) {
    ClaimedFolder claimed = new ClaimedFolder(folder, documentNames);
    return claimed.unreachable == null ? claimed : claimed.unreachable;
  }

  /// Paths within this folder.
  public List<String> documents() {
    return documents;
  }

  /// Empty only if the listing had no such file.
  ///
  /// @param path within this folder
  /// @throws MalformedFileException if the file has changed or gone since
  public Optional<StoredFile> member(String path) {
    int place = Arrays.binarySearch(paths, hash(prefix() + path));
    if (place < 0) {
      return Optional.empty();
    }
    if (anyRemote != null) {
      Listed listed = remotes.get(place);
      return Optional.of(anyRemote.another(prefix() + path, listed.size(), listed.version()));
    }
    Optional<Entry> entry = Optional.of(folder);
    for (String name : path.split("/", -1)) {
      entry =
          entry.flatMap(at -> at instanceof Folder inner ? inner.child(name) : Optional.empty());
    }
    if (entry.orElse(null) instanceof StoredFile file
        && Arrays.binarySearch(versions, versionHash(file)) >= 0) {
      return Optional.of(file);
    }
    throw new MalformedFileException(
        "its " + path + " changed while it was being read; run the query again");
  }

  public long heapBytes() {
    return 16L * paths.length + 112L * remotes.size() + 100L * documents.size();
  }

  private String prefix() {
    return path().isEmpty() ? "" : path() + "/";
  }

  private static long versionHash(StoredFile file) {
    return hash(file.path() + "\0" + file.version());
  }

  private static long hash(String text) {
    return HASH.hashUnencodedChars(text).asLong();
  }

  @Override
  public String path() {
    return folder.path();
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public String version() {
    return version;
  }

  @Override
  public boolean isSettled() {
    return settled;
  }

  @Override
  public OpenFile open() {
    throw new MalformedFileException("it is a Zarr store, which read_zarr reads");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClaimedFolder that
        && path().equals(that.path())
        && version.equals(that.version);
  }

  @Override
  public int hashCode() {
    return version.hashCode();
  }
}
