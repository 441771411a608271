package dev.isinglass.engine;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.offload.OffloadMode;
import dev.isinglass.plugin.Functions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.storage.Waiting;
import dev.isinglass.view.Errand;
import dev.isinglass.view.ViewEditor;
import dev.isinglass.view.definition.DefiningStatement;
import dev.isinglass.view.definition.DefiningStatement.IfTaken;
import dev.isinglass.view.definition.DefiningStatement.Subject;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/// Carries out the statements that are [DefiningStatement]s.
record Definitions(Engine engine, String id, QueryRequest request, QueryContext context) {
  void run(DefiningStatement definition) {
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
    QueryPlanning planning =
        new QueryPlanning(engine, context, request.options().withOffload(OffloadMode.OFF));
    ViewEditor views =
        new ViewEditor(
            engine.views(),
            new Errand(id, context, planning, planning.forFiles(), request.options().hooks()));
    switch (definition) {
      case DefiningStatement.RefreshTable(String name) -> refreshTable(name, planning.forFiles());
      case DefiningStatement.RefreshView(String name) -> views.refresh(name);
      case DefiningStatement.CreateView create -> views.create(create);
      case DefiningStatement.CreateFunction create ->
          withFunction(create.name(), old -> createFunction(create, old));
      case DefiningStatement.Drop drop when drop.subject() == Subject.FUNCTION ->
          withFunction(drop.name(), old -> dropFunction(drop, old));
      case DefiningStatement.Drop drop -> views.drop(drop);
      case DefiningStatement.CommentOn comment when comment.subject() == Subject.FUNCTION ->
          withFunction(comment.name(), old -> describeFunction(comment, old));
      case DefiningStatement.CommentOn comment -> views.comment(comment);
    }
  }

  private void refreshTable(String name, Waiting waiting) {
    if (engine.views().isView(name)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          name + " is a view; refresh its tables, or use REFRESH MATERIALIZED VIEW");
    }
    if (!engine.catalog().refresh(name, waiting)) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "Unknown table " + name + Suggestions.didYouMean(name, engine.catalog().names()));
    }
  }

  /// Hands the SQL-bodied function of a name to a change, before which no other change can come.
  private void withFunction(String name, Consumer<Optional<SqlBodiedFunction>> change) {
    engine
        .plugins()
        .exclusively(
            () -> {
              try (Functions functions = engine.plugins().lease()) {
                change.accept(functions.sqlBodied(name));
              }
            });
  }

  private void createFunction(
      DefiningStatement.CreateFunction create, Optional<SqlBodiedFunction> old) {
    if (old.isPresent() && create.ifTaken() == IfTaken.FAIL) {
      throw new IsinglassException(
          ErrorCode.CONFLICT,
          "The function " + create.name() + " exists; use CREATE OR REPLACE to change it");
    }
    if (old.isEmpty() || create.ifTaken() == IfTaken.REPLACE) {
      String description = old.map(SqlBodiedFunction::description).orElse("");
      var _ =
          create
              .body()
              .read(
                  body ->
                      engine
                          .plugins()
                          .define(
                              new SqlBodiedFunction(
                                  create.name(),
                                  create.arguments(),
                                  create.returnType(),
                                  body,
                                  description)));
    }
  }

  private void dropFunction(DefiningStatement.Drop drop, Optional<SqlBodiedFunction> old) {
    if (old.isPresent()) {
      engine.plugins().undefine(drop.name());
    } else if (!drop.ifExists()) {
      throw unknownFunction(drop.name());
    }
  }

  private void describeFunction(
      DefiningStatement.CommentOn comment, Optional<SqlBodiedFunction> found) {
    SqlBodiedFunction old = found.orElseThrow(() -> unknownFunction(comment.name()));
    engine
        .plugins()
        .define(
            new SqlBodiedFunction(
                old.name(),
                old.arguments(),
                old.returnType(),
                old.body(),
                Objects.requireNonNullElse(comment.text(), "")));
  }

  private static IsinglassException unknownFunction(String name) {
    return new IsinglassException(
        ErrorCode.VALIDATION, "There is no SQL-bodied function named " + name);
  }
}
