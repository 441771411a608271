package dev.isinglass.sql.query;

import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.BoundQuery;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Expansion;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.sql.scope.ReusedRows;
import dev.isinglass.sql.scope.WithQuery;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/// Binds the queries of a WITH clause.
final class WithBinder {
  private WithBinder() {}

  /// What the body of the clause can see.
  static Environment declare(Environment outside, SqlWith with) {
    Environment environment = outside;
    List<SqlWithItem> items = with.withList.stream().map(SqlWithItem.class::cast).toList();
    Set<String> declared = new HashSet<>();
    for (SqlWithItem item : items) {
      String name = Names.of(item.name);
      if (!declared.add(name)) {
        throw outside.invalid(item, "Two WITH queries are named " + name);
      }
      if (item.recursive.booleanValue()) {
        // Under RECURSIVE a name hides a table even from the queries that come before its own.
        environment =
            environment.with(
                WithQuery.refused(
                    name,
                    at -> outside.unsupported(at, "Reading a WITH query before it is declared")));
      }
    }
    Set<SqlWithItem> reused = reused(items, with.body);
    for (SqlWithItem item : items) {
      environment = environment.with(bind(environment, item, reused.contains(item)));
    }
    return environment;
  }

  /// With the column names that the item lists, if it does.
  static BoundQuery renamed(Environment environment, SqlWithItem item, BoundQuery query) {
    return item.columnList == null ? query : query.renamed(environment, item.columnList);
  }

  private static WithQuery bind(Environment environment, SqlWithItem item, boolean reused) {
    Analysis analysis = environment.analysis();
    Expansion.Usage before = analysis.expansion().usage();
    Environment inside = environment.sharingIn(analysis.stores(), environment.inRecursion());
    BoundQuery query =
        renamed(
            environment,
            item,
            item.recursive.booleanValue()
                ? RecursionBinder.bind(inside, item)
                : QueryBinder.bind(inside, item.query));
    Expansion.Usage usage = analysis.expansion().takeBack(before);
    String name = Names.of(item.name);
    ReusedRows rows = new ReusedRows(name, query.rows(), reused);
    return new WithQuery(
        name,
        (at, _) -> {
          analysis.expansion().count(usage);
          return query.with(rows.use(at));
        });
  }

  /// The items that the text after them names more than once. The first use must know that.
  private static Set<SqlWithItem> reused(List<SqlWithItem> items, SqlNode body) {
    Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    countTables(body, uses);
    Set<SqlWithItem> reused = new HashSet<>();
    for (SqlWithItem item : items.reversed()) {
      if (uses.getOrDefault(Names.of(item.name), 0) > 1) {
        reused.add(item);
      }
      countTables(item.query, uses);
    }
    return reused;
  }

  /// Thousands of terms are a tree as deep as that, so it is walked without recursion.
  private static void countTables(SqlNode query, Map<String, Integer> uses) {
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(query));
    while (!pending.isEmpty()) {
      SqlNode node = pending.pop();
      Stream<SqlNode> items =
          switch (node) {
            case SqlSelect select -> Stream.ofNullable(select.getFrom());
            case SqlJoin join -> Stream.of(join.getLeft(), join.getRight());
            default -> Stream.empty();
          };
      items.forEach(
          item -> {
            if (FromItem.of(item).node() instanceof SqlIdentifier table) {
              uses.merge(String.join(".", table.names), 1, Integer::sum);
            }
          });
      List<SqlNode> parts =
          switch (node) {
            case SqlCall call -> call.getOperandList();
            case SqlNodeList list -> list;
            default -> List.of();
          };
      parts.stream().filter(Objects::nonNull).forEach(pending::push);
    }
  }
}
