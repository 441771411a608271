package dev.isinglass.storage.file;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A folder on this machine. Links are followed as long as they stay inside the data folder.
public final class LocalFolder implements Folder {
  /// Stands in a name for bytes that are not text. Such a name does not lead back to its file.
  private static final char UNDECODABLE = 0xFFFD;

  private final Fence fence;
  private final @Nullable LocalFolder parent;
  private final String path;
  private final Path location;
  private final Object identity;
  private final Stamp stamp;

  /// The [identities][#identity] of the folder that may be read, and of one in it that may not.
  private record Fence(Object root, @Nullable Object excluded) {
    boolean excludes(Object folder) {
      return folder.equals(excluded) && !folder.equals(root);
    }

    /// @param real a path without links
    boolean allows(Path real) throws IOException {
      for (Path place = real; place != null; place = place.getParent()) {
        Object found = identity(place, attributes(place));
        if (found.equals(root) || found.equals(excluded)) {
          return found.equals(root);
        }
      }
      return false;
    }
  }

  private LocalFolder(
      Fence fence,
      @Nullable LocalFolder parent,
      String path,
      Path location,
      BasicFileAttributes attributes)
      throws IOException {
    this.fence = fence;
    this.parent = parent;
    this.path = path;
    this.location = location;
    this.identity = identity(location, attributes);
    LocalFile entry = LocalFile.of(path, location, attributes);
    this.stamp = new Stamp(31 * entry.modifiedNanos() + identity.hashCode(), entry.isSettled());
  }

  /// The data folder itself.
  ///
  /// @param excluded a folder that stays out of reach even if it lies inside the data folder
  /// @throws IsinglassException `BAD_FILE`, if the data folder is not there
  public static Folder root(Path dataFolder, @Nullable Path excluded) {
    try {
      Path root = dataFolder.toRealPath();
      Path hidden = excluded != null && Files.exists(excluded) ? excluded.toRealPath() : null;
      BasicFileAttributes attributes = attributes(root);
      Fence fence =
          new Fence(
              identity(root, attributes),
              hidden == null ? null : identity(hidden, attributes(hidden)));
      return new LocalFolder(fence, null, "", root, attributes);
    } catch (IOException failure) {
      throw LocalFile.failure("the data folder", failure);
    }
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public Optional<Stamp> stamp() {
    return Optional.of(stamp);
  }

  @Override
  public void list(Predicate<String> names, Consumer<Entry> entries) {
    try (DirectoryStream<Path> children = Files.newDirectoryStream(location)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (names.test(name)) {
          inspect(name, child).ifPresent(entries);
        }
      }
    } catch (DirectoryIteratorException failure) {
      throw listingFailure(Objects.requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw listingFailure(failure);
    }
  }

  @Override
  public Optional<Entry> child(String name) {
    if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
      return Optional.empty();
    }
    if (name.indexOf(UNDECODABLE) >= 0) {
      return list(name::equals).stream().findFirst();
    }
    try {
      return inspect(name, location.resolve(name));
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }

  /// Empty for what holds no data: a pipe, a device, a link that loops, a file just deleted.
  private Optional<Entry> inspect(String name, Path child) {
    String childPath = path.isEmpty() ? name : path + "/" + name;
    try {
      BasicFileAttributes attributes = attributes(child);
      Path real = child;
      boolean link = attributes.isSymbolicLink();
      if (link) {
        // A dangling link gets the same answer, so that nothing is learned about the outside.
        real = Files.exists(child) ? child.toRealPath() : null;
        if (real == null || !fence.allows(real)) {
          return Optional.of(
              new UnreachableFile(
                  childPath,
                  ErrorCode.FORBIDDEN_PATH,
                  "it is a link that does not lead to a place inside the data folder"));
        }
        attributes = attributes(real);
      }
      if (attributes.isRegularFile()) {
        return Optional.of(LocalFile.of(childPath, real, attributes));
      }
      Object found = identity(real, attributes);
      return attributes.isDirectory()
              && !fence.excludes(found)
              && !isWithin(real, link ? found : null)
          ? Optional.of(new LocalFolder(fence, this, childPath, real, attributes))
          : Optional.empty();
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException failure) {
      return Optional.of(
          new UnreachableFile(childPath, ErrorCode.BAD_FILE, LocalFile.reason(failure)));
    }
  }

  static BasicFileAttributes attributes(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
  }

  /// Equal for one file however it is reached. Paths are not: a volume may ignore case or the form
  /// of accents, and a folder may be mounted twice.
  private static Object identity(Path file, BasicFileAttributes attributes) throws IOException {
    Object key = attributes.fileKey();
    return key == null ? file.toRealPath() : key;
  }

  /// Only a link's target is compared by identity, so that no plain folder is lost on a network
  /// volume whose file keys repeat.
  private boolean isWithin(Path real, @Nullable Object linked) {
    return location.equals(real)
        || identity.equals(linked)
        || (parent != null && parent.isWithin(real, linked));
  }

  private IsinglassException listingFailure(IOException failure) {
    return LocalFile.failure(path.isEmpty() ? "the data folder" : path, failure);
  }
}
