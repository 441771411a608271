package dev.isinglass.engine;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.QueryReport;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;

/// The queries under way, and the reports of the last ones that ended.
public final class QueryHistory {
  /// Reports hold SQL and plans, each of which can be megabytes long, on the Java heap.
  private static final int MOST_CHARACTERS = 16_000_000;

  private record Ended(String id, int characters) {}

  private final int capacity;

  /// Every query that can be looked up, oldest first.
  private final Map<String, Query> queries = new LinkedHashMap<>();

  private final Queue<Ended> ended = new ArrayDeque<>();
  private long characters;

  QueryHistory(int capacity) {
    this.capacity = capacity;
  }

  public synchronized Optional<Query> find(String id) {
    return Optional.ofNullable(queries.get(id));
  }

  /// Newest first.
  public List<QueryReport> reports() {
    return all().reversed().stream().map(Query::report).toList();
  }

  /// Forgets the queries that have ended.
  public synchronized void clear() {
    trimTo(0);
  }

  /// Records a query, provided that its id is free and `admit` returns.
  synchronized void add(Query query, Runnable admit) {
    if (queries.containsKey(query.id())) {
      throw new IsinglassException(ErrorCode.CONFLICT, "The query id " + query.id() + " is in use");
    }
    admit.run();
    queries.put(query.id(), query);
  }

  void end(Query query) {
    Ended last = new Ended(query.id(), query.report().toString().length());
    synchronized (this) {
      ended.add(last);
      characters += last.characters();
      trimTo(capacity);
    }
  }

  private synchronized List<Query> all() {
    return List.copyOf(queries.values());
  }

  private void trimTo(int size) {
    while (ended.size() > size || (ended.size() > 1 && characters > MOST_CHARACTERS)) {
      Ended oldest = ended.remove();
      characters -= oldest.characters();
      queries.remove(oldest.id());
    }
  }
}
