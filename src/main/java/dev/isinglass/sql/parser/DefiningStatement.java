package dev.isinglass.sql.parser;

/// A statement that defines or changes something, and gives no rows. Only the admin may run one.
public sealed interface DefiningStatement {
  /// Its first words, for messages.
  String verb();

  /// `REFRESH TABLE name`.
  record RefreshTable(String name) implements DefiningStatement {
    @Override
    public String verb() {
      return "REFRESH TABLE";
    }
  }
}
