package dev.isinglass.storage.catalog;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.Folder;
import java.util.regex.Pattern;

/// The table formats whose log says which files and rows count. Their folders keep what was deleted
/// or rewritten, so reading all the files would give a wrong answer.
enum LakeFormat {
  DELTA("a Delta Lake", "_delta_log", ""),
  HUDI("a Hudi", ".hoodie", ""),
  ICEBERG("an Iceberg", "metadata", ".+\\.metadata\\.json(\\.gz)?"),
  PAIMON("a Paimon", "snapshot", "snapshot-\\d+");

  private final String title;
  private final String log;
  private final Pattern logFile;

  /// @param logFile what a log with an everyday name must hold; empty if the name is proof enough
  LakeFormat(String title, String log, String logFile) {
    this.title = title;
    this.log = log;
    this.logFile = Pattern.compile(logFile);
  }

  /// Whether an entry of this name may be a log, so that its folder is worth [refusing][#refuse].
  static boolean mayBeLog(String name) {
    for (LakeFormat format : values()) {
      if (format.log.equals(name)) {
        return true;
      }
    }
    return false;
  }

  /// @param table the path of the table that was asked for
  /// @throws IsinglassException `UNSUPPORTED`, if the folder has a log
  static void refuse(Folder folder, String table) {
    for (LakeFormat format : values()) {
      if (format.isFormatOf(folder)) {
        throw new IsinglassException(
            ErrorCode.UNSUPPORTED,
            ("%s is %s table, whose files include rows that were deleted or rewritten."
                    + " Its log is not read; read_parquet('%s') reads all the files regardless")
                .formatted(
                    folder.path().isEmpty() ? "The data folder" : folder.path(),
                    format.title,
                    table));
      }
    }
  }

  private boolean isFormatOf(Folder folder) {
    return folder
        .child(log)
        .filter(
            found ->
                logFile.pattern().isEmpty()
                    || (found instanceof Folder files
                        && !files.list(logFile.asMatchPredicate()).isEmpty()))
        .isPresent();
  }
}
