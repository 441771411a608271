package dev.isinglass.view.store;

import dev.isinglass.storage.TableKey;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One version of a materialized view's rows. Its files never change, and the next version may
/// keep some of them.
///
/// @param parts at least one, though it may have no rows
/// @param inputs what the rows were made from
/// @param ledger null unless each row comes from one file, whose number then follows its columns
/// @param refreshed in ISO 8601
public record StoredCopy(
    List<Column> columns,
    List<String> clusterBy,
    List<Part> parts,
    List<Input> inputs,
    @Nullable Ledger ledger,
    String refreshed) {
  /// A column's name, and what its table said of it, such as units.
  public record Column(String name, Map<String, String> metadata) {}

  /// A Parquet file.
  ///
  /// @param run shared by the files that were sorted together
  /// @param firstSource the least number of a file that its rows come from
  public record Part(
      String file,
      int run,
      long rows,
      int rowGroups,
      long bytes,
      int firstSource,
      int lastSource) {}

  /// Something that the query read.
  ///
  /// @param name as people know it
  /// @param table set for a `TABLE`
  /// @param version differs once it has changed
  public record Input(Role role, String name, @Nullable TableKey table, String version) {
    public enum Role {
      TABLE,
      VIEW,
      FUNCTION,
      PLUGIN
    }
  }

  /// The list of the files that were read.
  ///
  /// @param nextSource no file has had this number or a greater one
  public record Ledger(String file, int nextSource, Typing typing) {}

  /// The columns that the rows were made with. With others, the same files may give other rows.
  ///
  /// @param table the type of each of the table's columns, by its name
  /// @param read the names of those that the query reads
  /// @param made the result's names and types
  public record Typing(Map<String, String> table, List<String> read, List<String> made) {}

  /// All that it has in the folder.
  public Stream<String> files() {
    return Stream.concat(
        parts.stream().map(Part::file), Stream.ofNullable(ledger).map(Ledger::file));
  }
}
