package dev.isinglass.engine;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.sql.parser.DefiningStatement;
import dev.isinglass.storage.Waiting;

/// Carries out the statements that are [DefiningStatement]s.
record Definitions(Engine engine, Waiting waiting) {
  void run(DefiningStatement definition, QueryRequest request) {
    if (!request.admin()) {
      boolean known = !request.user().equals(QueryRequest.ANONYMOUS);
      throw new IsinglassException(
          known ? ErrorCode.FORBIDDEN : ErrorCode.UNAUTHORIZED,
          definition.verb() + " needs the admin token");
    }
    if (!request.params().isEmpty()) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, definition.verb() + " takes no parameters");
    }
    switch (definition) {
      case DefiningStatement.RefreshTable(String name) -> refreshTable(name);
    }
  }

  private void refreshTable(String name) {
    if (!engine.catalog().refresh(name, waiting)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "Unknown table " + name + Suggestions.didYouMean(name, engine.catalog().names()));
    }
  }
}
