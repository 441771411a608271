package dev.isinglass.storage.index;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.SkippedFile;
import dev.isinglass.report.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What the index holds of one listed file, but for its columns.
///
/// @param format the name of the format that reads it; empty if none does
/// @param settled false if it could have been written again, since it was read, in the same version
/// @param damage why its metadata could not be read
/// @param contents [Contents#NONE] unless it [is sound][#isSound]
public record FileEntry(
    ListedFile file,
    Role role,
    String format,
    boolean settled,
    @Nullable Damage damage,
    Contents contents) {
  /// The blocks of a file with more than this are not indexed one by one.
  public static final int MOST_INDEXED_BLOCKS = 2048;

  /// The part that a file has in its table.
  public enum Role {
    ROWS,
    /// It is left out if the table has a file of [#ROWS].
    ARRAYS,
    /// It may be data of either kind, so it must fail, not vanish.
    UNREACHABLE,
    /// A file of arrays that is left out.
    DISPLACED,
    /// It is of no known format.
    OTHER
  }

  public record Damage(ErrorCode code, String detail) {
    public IsinglassException failure() {
      return new IsinglassException(code, detail);
    }
  }

  /// What the file's format made of it.
  ///
  /// @param fingerprint as [FileContents#fingerprint]
  /// @param revision the [FileContents#revision] whose bounds are in the index
  /// @param blockRows empty if the blocks are too many to index
  public record Contents(
      int fingerprint,
      int revision,
      int blocks,
      long rows,
      List<Long> blockRows,
      @Nullable String grid,
      List<SkippedFile> skippedLines,
      List<Warning> warnings) {
    public static final Contents NONE =
        new Contents(0, 0, 0, 0, List.of(), null, List.of(), List.of());

    public boolean hasIndexedBlocks() {
      return blocks <= MOST_INDEXED_BLOCKS;
    }
  }

  public String path() {
    return file.path();
  }

  /// Whether it is one of the table's files, sound or damaged.
  public boolean isData() {
    return role != Role.DISPLACED && role != Role.OTHER;
  }

  public boolean isSound() {
    return isData() && damage == null;
  }

  void write(PageOutput out) {
    file.write(out);
    out.constant(role).text(format).flag(settled).flag(damage != null);
    if (damage != null) {
      out.text(damage.code().name()).text(damage.detail());
    }
    out.number(contents.fingerprint()).number(contents.revision());
    out.number(contents.blocks()).number(contents.rows());
    out.list(contents.blockRows(), out::number).optionalText(contents.grid());
    out.list(contents.skippedLines(), lines -> out.text(lines.path()).text(lines.reason()));
    writeWarnings(contents.warnings(), out);
  }

  static FileEntry read(PageInput in) {
    return new FileEntry(
        ListedFile.read(in),
        Role.values()[in.count()],
        in.text(),
        in.flag(),
        in.flag() ? new Damage(ErrorCode.valueOf(in.text()), in.text()) : null,
        new Contents(
            in.count(),
            in.count(),
            in.count(),
            in.number(),
            in.list(in::number),
            in.optionalText(),
            in.list(() -> new SkippedFile(in.text(), in.text())),
            readWarnings(in)));
  }

  static void writeWarnings(List<Warning> warnings, PageOutput out) {
    out.list(warnings, warning -> out.text(warning.code().name()).text(warning.detail()));
  }

  static List<Warning> readWarnings(PageInput in) {
    return in.list(() -> new Warning(Warning.Code.valueOf(in.text()), in.text()));
  }
}
