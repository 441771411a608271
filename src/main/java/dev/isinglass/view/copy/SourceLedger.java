package dev.isinglass.view.copy;

import dev.isinglass.storage.Table;
import dev.isinglass.view.store.StoredCopy;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/// What has become of a table's files since they were last read into a copy.
///
/// A copy's ledger lists each file's path, its version, and the number that its rows bear. Ledger
/// and listing are both in the order of the paths, so they are compared as streams. The ledger is
/// compressed for the sake of the checksum too; its format has the version of the views' index.
final class SourceLedger {
  static final int UNCHANGED = -1;

  private record Line(String path, String version, int source) {}

  private final String name;
  private final BitSet gone = new BitSet();
  private int[] sources = new int[0];
  private int nextSource;

  private SourceLedger(String name, int nextSource) {
    this.name = name;
    this.nextSource = nextSource;
  }

  /// Compares a table with an old ledger in a folder, if there is one, and writes its new ledger.
  ///
  /// @param name that of the `target`
  static SourceLedger update(
      Path folder, StoredCopy.@Nullable Ledger old, Table table, String name, OutputStream target)
      throws IOException {
    SourceLedger changes = new SourceLedger(name, old == null ? 0 : old.nextSource());
    try (DataInputStream in = old == null ? null : open(folder.resolve(old.file()));
        DataOutputStream out =
            new DataOutputStream(new BufferedOutputStream(new GZIPOutputStream(target)))) {
      Line line = read(in);
      for (Iterator<Table.FileVersion> files = table.files().iterator(); files.hasNext(); ) {
        Table.FileVersion file = files.next();
        int source = UNCHANGED;
        for (; line != null && line.path().compareTo(file.path()) <= 0; line = read(in)) {
          if (line.path().equals(file.path()) && line.version().equals(file.version())) {
            source = line.source();
          } else {
            changes.gone.set(line.source());
          }
        }
        out.writeInt(source == UNCHANGED ? changes.add(file.number()) : source);
        out.writeUTF(file.path());
        out.writeUTF(file.version());
      }
      out.writeInt(-1);
      for (; line != null; line = read(in)) {
        changes.gone.set(line.source());
      }
    }
    return changes;
  }

  static boolean isSound(Path ledger) {
    try (InputStream in = open(ledger)) {
      in.transferTo(OutputStream.nullOutputStream());
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /// The numbers of the files that have been changed or removed.
  BitSet gone() {
    return gone;
  }

  /// The number for the rows of a new or changed file, or else [#UNCHANGED].
  ///
  /// @param file as [Table.FileVersion#number]
  int sourceOf(int file) {
    return file < sources.length ? sources[file] : UNCHANGED;
  }

  StoredCopy.Ledger stored(StoredCopy.Typing typing) {
    return new StoredCopy.Ledger(name, nextSource, typing);
  }

  private int add(int file) {
    int known = sources.length;
    if (file >= known) {
      sources = Arrays.copyOf(sources, 2 * file + 1);
      Arrays.fill(sources, known, sources.length, UNCHANGED);
    }
    sources[file] = nextSource;
    return nextSource++;
  }

  private static DataInputStream open(Path ledger) throws IOException {
    InputStream file = Files.newInputStream(ledger);
    try {
      return new DataInputStream(new BufferedInputStream(new GZIPInputStream(file)));
    } catch (IOException failure) {
      file.close();
      throw failure;
    }
  }

  private static @Nullable Line read(@Nullable DataInputStream in) throws IOException {
    int source = in == null ? -1 : in.readInt();
    return in == null || source < 0 ? null : new Line(in.readUTF(), in.readUTF(), source);
  }
}
