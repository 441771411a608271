package dev.isinglass.sql.parser;

import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/// Calcite's tree for a text, with what its grammar could not hold.
public record ParsedSql(SourceText text, Verb verb, SqlNode root, TokenStream tokens) {
  /// What is asked about the tree.
  public enum Verb {
    RUN,
    EXPLAIN,
    EXPLAIN_ANALYZE,
    DESCRIBE
  }

  /// The mark that the node stands for, if it stands for one.
  public @Nullable Mark mark(@Nullable SqlNode node) {
    return node instanceof SqlIdentifier identifier && identifier.isSimple()
        ? mark(identifier.getSimple())
        : null;
  }

  /// The mark that a function's name stands for, if it stands for one.
  public @Nullable Mark mark(String name) {
    return !name.isEmpty() && name.charAt(0) == Mark.PREFIX
        ? tokens.marks.get(Integer.parseInt(name.substring(1)))
        : null;
  }

  /// What the user wrote where the tree has this keyword, if it was another.
  public Mark.@Nullable Respelt respelt(SqlNode keyword) {
    return tokens.respelt.get(SourceText.start(keyword));
  }

  /// The text of an item of a select list.
  public String itemText(SqlNode item) {
    int end = item.getParserPosition().getEndColumnNum();
    return tokens
        .selectItems
        .headMap(SourceText.start(item), true)
        .descendingMap()
        .entrySet()
        .stream()
        .filter(span -> span.getValue() >= end)
        .findFirst()
        .map(span -> text.text().substring(span.getKey(), span.getValue()))
        .orElseGet(() -> text.of(item));
  }

  /// How many values the statement needs bound.
  public int parameterCount() {
    return tokens.parameters.stream().mapToInt(number -> number + 1).max().orElse(0);
  }

  /// The position, from 0, of the value that is bound to a `?` or `$1`.
  public int parameterNumber(SqlDynamicParam parameter) {
    return tokens.parameters.get(parameter.getIndex());
  }
}
