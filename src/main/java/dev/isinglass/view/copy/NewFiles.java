package dev.isinglass.view.copy;

import dev.isinglass.state.StateFailures;
import dev.isinglass.view.store.ViewStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/// The files that one build makes. Closing it deletes them, unless they have been committed.
public final class NewFiles implements AutoCloseable {
  private final ViewStore store;
  private final String id = UUID.randomUUID().toString();
  private final List<String> names = new ArrayList<>();

  /// Writes a file's contents.
  interface Contents<T> {
    T write(String name, OutputStream out) throws IOException;
  }

  public NewFiles(ViewStore store) {
    this.store = store;
  }

  /// Makes a file, and waits until it is on the disk. Names sort by run, and then as they were
  /// made.
  <T> T create(int run, String extension, Contents<T> contents) {
    String name = String.format(Locale.ROOT, "%08d-%s-%06d.%s", run, id, names.size(), extension);
    names.add(name);
    Path file = store.folder().resolve(name);
    try {
      Files.createDirectories(store.folder());
      T result;
      try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
        result = contents.write(name, out);
      }
      try (FileChannel written = FileChannel.open(file, StandardOpenOption.WRITE)) {
        written.force(true);
      }
      return result;
    } catch (IOException failure) {
      throw StateFailures.of(store.folder(), failure);
    }
  }

  long size(String name) throws IOException {
    return Files.size(store.folder().resolve(name));
  }

  /// A state now lists them all.
  public void committed() {
    names.clear();
  }

  @Override
  public void close() {
    names.forEach(store::discard);
  }
}
