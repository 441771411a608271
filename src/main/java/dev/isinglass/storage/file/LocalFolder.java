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
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A folder on this machine. Links are followed as long as they stay inside the data folder.
public final class LocalFolder implements Folder {
  private final Fence fence;
  private final @Nullable LocalFolder parent;
  private final String path;
  private final Path location;

  /// Real paths: what may be read, and a part of it that may not.
  private record Fence(Path root, @Nullable Path excluded) {
    boolean allows(Path real) {
      return real.startsWith(root) && (excluded == null || !real.startsWith(excluded));
    }
  }

  private LocalFolder(Fence fence, @Nullable LocalFolder parent, String path, Path location) {
    this.fence = fence;
    this.parent = parent;
    this.path = path;
    this.location = location;
  }

  /// The data folder itself.
  ///
  /// @param excluded a folder that stays out of reach even if it lies inside the data folder
  /// @throws IsinglassException `BAD_FILE`, if the data folder is not there
  public static Folder root(Path dataFolder, @Nullable Path excluded) {
    try {
      Path root = dataFolder.toRealPath();
      Path hidden = excluded != null && Files.exists(excluded) ? excluded.toRealPath() : root;
      return new LocalFolder(
          new Fence(root, root.startsWith(hidden) ? null : hidden), null, "", root);
    } catch (IOException failure) {
      throw LocalFile.failure("the data folder", failure);
    }
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public List<Entry> list(Predicate<String> names) {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(location)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (names.test(name)) {
          inspect(name, child).ifPresent(entries::add);
        }
      }
    } catch (DirectoryIteratorException failure) {
      throw listingFailure(Objects.requireNonNull(failure.getCause()));
    } catch (IOException failure) {
      throw listingFailure(failure);
    }
    return entries;
  }

  @Override
  public Optional<Entry> child(String name) {
    if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
      return Optional.empty();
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
      if (attributes.isSymbolicLink()) {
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
      return attributes.isDirectory() && fence.allows(real) && !isWithin(real)
          ? Optional.of(new LocalFolder(fence, this, childPath, real))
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

  private boolean isWithin(Path real) {
    return location.equals(real) || (parent != null && parent.isWithin(real));
  }

  private IsinglassException listingFailure(IOException failure) {
    return LocalFile.failure(path.isEmpty() ? "the data folder" : path, failure);
  }
}
