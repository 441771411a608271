package dev.isinglass.storage.index;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Kind;
import dev.isinglass.sdk.Interval;
import dev.isinglass.storage.ColumnNotes;
import dev.isinglass.storage.format.FileContents;
import dev.isinglass.storage.format.StoredIntervals;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A column as a file has it. Files share an equal one, and with it a page of bounds.
///
/// @param name distinct within its file
/// @param twin whether the file has another name that differs only in case
/// @param partitionKey the key in the file's path, if any, that is its name in some case
/// @param readsAsText whether its format can deliver it as the text that the file holds
public record StoredColumn(
    String name,
    DataType type,
    boolean twin,
    @Nullable String partitionKey,
    boolean readsAsText,
    boolean unreadable,
    ColumnNotes notes) {
  /// Something about a column that has bounds.
  ///
  /// @param member the positions of a struct's fields, outermost first; empty for the column itself
  /// @param asText whether it is of the column as a table of text would have it
  public record Measure(List<Integer> member, boolean asText) {
    public static final Measure VALUES = new Measure(List.of(), false);
    public static final Measure TEXT = new Measure(List.of(), true);
  }

  private static final List<Measure> ONLY_VALUES = List.of(Measure.VALUES);

  /// [Measure#VALUES] is the first.
  public List<Measure> measures() {
    if (readsAsText && type.kind() != Kind.VARCHAR) {
      return List.of(Measure.VALUES, Measure.TEXT);
    }
    if (type.kind() != Kind.STRUCT) {
      return ONLY_VALUES;
    }
    List<Measure> measures = new ArrayList<>(ONLY_VALUES);
    addMembers(type, List.of(), measures);
    return measures;
  }

  private static void addMembers(DataType struct, List<Integer> path, List<Measure> measures) {
    for (int field = 0; field < struct.children().size(); field++) {
      List<Integer> member = Stream.concat(path.stream(), Stream.of(field)).toList();
      if (struct.child(field).kind() == Kind.STRUCT) {
        addMembers(struct.child(field), member, measures);
      } else if (!struct.child(field).kind().isNested()) {
        measures.add(new Measure(member, false));
      }
    }
  }

  /// What a block of a file with this column says of one of the [#measures].
  public Interval measure(Measure measure, FileContents file, int block, int position) {
    if (!measure.member().isEmpty()) {
      return Optional.of(file)
          .filter(_ -> !unreadable)
          .flatMap(_ -> file.memberInterval(block, position, measure.member()))
          .orElseGet(() -> StoredIntervals.unknown(typeOf(measure)));
    }
    if (unreadable) {
      return StoredIntervals.unknown(typeOf(measure));
    }
    return measure.asText() || type.kind() == Kind.VARCHAR
        ? file.textInterval(block, position)
        : file.interval(block, position);
  }

  public DataType typeOf(Measure measure) {
    DataType found = measure.asText() ? DataType.VARCHAR : type;
    for (int field : measure.member()) {
      found = found.child(field);
    }
    return found;
  }

  void write(PageOutput out) {
    write(type, out.text(name));
    out.flag(twin).optionalText(partitionKey).flag(readsAsText).flag(unreadable);
    out.list(
        new TreeMap<>(notes.metadata()).entrySet(),
        note -> out.text(note.getKey()).text(note.getValue()));
    out.flag(notes.hidden()).optionalText(notes.refusal());
  }

  static StoredColumn read(PageInput in) {
    return new StoredColumn(
        in.text(),
        readType(in),
        in.flag(),
        in.optionalText(),
        in.flag(),
        in.flag(),
        new ColumnNotes(
            in.list(() -> Map.entry(in.text(), in.text())).stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)),
            in.flag(),
            in.optionalText()));
  }

  private static void write(DataType type, PageOutput out) {
    out.text(type.kind().name()).number(type.precision()).number(type.scale());
    out.list(type.children(), field -> write(field.type(), out.text(field.name())));
  }

  private static DataType readType(PageInput in) {
    return new DataType(
        Kind.valueOf(in.text()),
        in.count(),
        in.count(),
        in.list(() -> new Field(in.text(), readType(in))));
  }
}
