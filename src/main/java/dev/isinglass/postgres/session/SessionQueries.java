package dev.isinglass.postgres.session;

import dev.isinglass.column.Memory;
import dev.isinglass.column.Schema;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryRequest;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.ParameterTypes;
import dev.isinglass.postgres.catalog.PgCatalog;
import dev.isinglass.postgres.catalog.SessionFacts;
import dev.isinglass.postgres.command.ClientCommand;
import dev.isinglass.postgres.type.RowWriter;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import dev.isinglass.report.Warning;
import dev.isinglass.sql.scope.Supplement;
import dev.isinglass.storage.Tables;
import dev.isinglass.view.Namespace;
import java.io.EOFException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Has the engine run one session's queries, and keeps watch on the client meanwhile.
final class SessionQueries {
  private final SessionHost host;
  private final Login login;
  private final int process;
  private final SessionSettings settings;
  private final Replies replies;
  private final RunningQuery.Attention attention = new Watch();

  /// The query that was last asked for something, until the session rests.
  private volatile @Nullable RunningQuery current;

  SessionQueries(
      SessionHost host, Login login, int process, SessionSettings settings, Replies replies) {
    this.host = host;
    this.login = login;
    this.process = process;
    this.settings = settings;
    this.replies = replies;
  }

  /// @param parameters at least as many as the statement has
  RunningQuery start(ClientCommand.Sql sql, List<? extends @Nullable Object> parameters) {
    RunningQuery running = submit(sql, parameters, true);
    running.run(threadsFor(sql));
    return running;
  }

  /// Plans a query for its columns alone. It takes its turn, but is no part of the history.
  Schema describe(
      ClientCommand.Sql sql, List<? extends @Nullable Object> parameters, ParameterTypes types)
      throws IOException {
    try (RunningQuery running = submit(sql, parameters, false)) {
      running.describe(threadsFor(sql), query -> types.watch(query::describe));
      return schema(running);
    }
  }

  Schema schema(RunningQuery running) throws IOException {
    current = running;
    return running.schema(attention);
  }

  /// Sends up to `most` rows, and returns their number. It is less only if the query has finished.
  ///
  /// @param writer null to pass over the rows
  long send(RunningQuery running, long most, @Nullable Function<Memory, RowWriter> writer)
      throws IOException {
    current = running;
    try (Memory memory = host.engine().memory().open()) {
      RowWriter encoder = writer == null ? null : writer.apply(memory);
      return running.take(most, encoder, replies.buffer(), attention);
    }
  }

  /// Passes on the warnings of a query's report, from the one with this index. Returns their
  /// number.
  int warn(RunningQuery running, int first) {
    List<Warning> warnings = running.query().report().warnings();
    warnings.stream()
        .skip(first)
        .forEach(it -> replies.warning(SqlState.WARNING, it.code() + ": " + it.detail()));
    return warnings.size();
  }

  /// Notes that the session is between statements.
  void rest() {
    current = null;
  }

  /// For any thread. Like PostgreSQL, it does nothing to a session that is between statements.
  synchronized void cancel() {
    RunningQuery running = current;
    if (running != null) {
      running.query().cancel("The query was cancelled at the client's request");
    }
  }

  /// Threads on which PostgreSQL's catalog can be named. A definition cannot name it, since it
  /// must mean the same to every client.
  private Executor threadsFor(ClientCommand.Sql sql) {
    if (sql.defines() != null) {
      return host.threads();
    }
    SessionFacts facts = new SessionFacts(login.name(), process, settings.all());
    Function<Tables, Supplement> catalog =
        tables ->
            tables instanceof Namespace names
                ? new PgCatalog(names, host.engine().plugins(), facts)
                : Supplement.NONE;
    return work ->
        host.threads().execute(() -> ScopedValue.where(Supplement.SOURCE, catalog).run(work));
  }

  /// Under the lock, so that a query that anyone can see can also be cancelled.
  private synchronized RunningQuery submit(
      ClientCommand.Sql sql, List<? extends @Nullable Object> parameters, boolean recorded) {
    QueryRequest request =
        new QueryRequest(
            null,
            login.name(),
            sql.text(),
            parameters.subList(0, Math.min(sql.parameters(), parameters.size())),
            settings.queryOptions(),
            recorded,
            login.isAdmin());
    Query query;
    try {
      query = host.engine().submit(request);
    } catch (IsinglassException refusal) {
      host.onRefusal().accept(refusal.code());
      throw refusal;
    }
    if (recorded) {
      settings.noteQuery(query.id());
    }
    RunningQuery running = new RunningQuery(query, sql, host.limits().idleCursor());
    current = running;
    return running;
  }

  private final class Watch implements RunningQuery.Attention {
    @Override
    public void onWait() throws IOException {
      replies.flush();
      if (replies.link().hasLeft()) {
        throw new EOFException("The client has left");
      }
    }

    @Override
    public void onFull() throws IOException {
      replies.flush();
    }
  }
}
