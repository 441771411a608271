package dev.isinglass.plan.translate;

import dev.isinglass.column.Field;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Column;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.plan.logical.Builder;
import dev.isinglass.plan.logical.Relation;
import dev.isinglass.plan.logical.Relation.Flatten;
import dev.isinglass.plan.logical.Relation.JoinKind;
import dev.isinglass.plan.logical.Relation.Keep;
import dev.isinglass.plan.logical.Relation.Order;
import dev.isinglass.plan.logical.Relation.Pair;
import dev.isinglass.plan.logical.Relation.Read;
import dev.isinglass.plan.logical.Relation.Rows;
import dev.isinglass.plan.logical.Relations;
import dev.isinglass.plan.logical.Stores;
import dev.isinglass.plan.logical.Workspace;
import dev.isinglass.plan.physical.Sort;
import dev.isinglass.plan.physical.SortKey;
import dev.isinglass.plan.subquery.Ties;
import dev.isinglass.sql.algebra.FileScan;
import dev.isinglass.sql.algebra.LogicalLimit;
import dev.isinglass.sql.algebra.LogicalRecursion;
import dev.isinglass.sql.algebra.LogicalUnnest;
import dev.isinglass.sql.algebra.LogicalWithQuery;
import dev.isinglass.sql.algebra.RelTypes;
import dev.isinglass.sql.algebra.Rexes;
import dev.isinglass.storage.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;

/// Translates a validated query. Sub-queries become joins whose right side may still read the left.
public final class Translator {
  private final Workspace workspace;
  private final Stores queryStores;
  private final WithQueries withQueries;
  private final Map<CorrelationId, List<Column>> outerRows = new HashMap<>();

  /// Where the node being translated may share rows: a recursion's step does so for each round.
  private Stores stores;

  private Translator(Workspace workspace) {
    this.workspace = workspace;
    this.queryStores = new Stores(workspace);
    this.stores = queryStores;
    this.withQueries = new WithQueries(this);
  }

  /// The result's outputs are the fields of `query`.
  public static Relation translate(RelNode query, Workspace workspace) {
    Translator translator = new Translator(workspace);
    Translated root = translator.translate(query);
    return translator.queryStores.around(new Keep(root.relation(), root.fields()));
  }

  Workspace workspace() {
    return workspace;
  }

  Stores stores() {
    return stores;
  }

  /// What is shared here is computed once for the whole query.
  Stores queryStores() {
    return queryStores;
  }

  /// Translates a node whose parts share rows in `own`.
  Translated translate(RelNode rel, Stores own) {
    Stores enclosing = stores;
    stores = own;
    Translated translated = translate(rel);
    stores = enclosing;
    return translated;
  }

  Column outerColumn(RexFieldAccess access) {
    RexCorrelVariable row = (RexCorrelVariable) access.getReferenceExpr();
    return Objects.requireNonNull(outerRows.get(row.id), row.getName())
        .get(access.getField().getIndex());
  }

  Translated translate(RelNode node) {
    workspace.checkpoint();
    return switch (node) {
      case FileScan scan -> scan(scan.source());
      case LogicalValues values -> values(values);
      case LogicalFilter filter -> {
        Translated input = translate(filter.getInput());
        declare(filter, input.fields());
        yield filter(input, filter.getCondition());
      }
      case LogicalProject project -> project(project);
      case LogicalJoin join -> join(join);
      case LogicalCorrelate lateral -> lateral(lateral);
      case LogicalAggregate aggregate ->
          new Aggregations(aggregate, translate(aggregate.getInput()), workspace).translate();
      case SetOp operation ->
          new SetOperations(workspace)
              .translate(operation, operation.getInputs().stream().map(this::translate).toList());
      case LogicalSort sort -> sort(sort);
      case LogicalLimit limit -> limit(limit);
      case LogicalUnnest unnest -> unnest(unnest);
      case LogicalWithQuery query -> withQueries.use(query);
      case LogicalRecursion recursion -> withQueries.recursion(recursion);
      case LogicalRecursion.Latest latest -> withQueries.latest(latest);
      default ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED, node.getRelTypeName() + " is not supported");
    };
  }

  static List<SortKey> sortKeys(RelCollation collation, List<Column> fields) {
    return collation.getFieldCollations().stream()
        .map(key -> sortKey(fields.get(key.getFieldIndex()), key.direction, key.nullDirection))
        .toList();
  }

  static SortKey sortKey(
      Column column, RelFieldCollation.Direction direction, RelFieldCollation.NullDirection nulls) {
    boolean nullsFirst =
        nulls == RelFieldCollation.NullDirection.UNSPECIFIED
            ? direction.isDescending()
            : nulls == RelFieldCollation.NullDirection.FIRST;
    return new SortKey(column.index(), direction.isDescending(), nullsFirst);
  }

  private void declare(RelNode node, List<Column> row) {
    node.getVariablesSet().forEach(id -> outerRows.put(id, row));
  }

  private List<Column> newColumns(List<Field> fields) {
    return fields.stream().map(field -> workspace.newColumn(field.name(), field.type())).toList();
  }

  private Translated scan(Table table) {
    List<Column> columns = newColumns(table.schema().fields());
    List<Integer> positions = IntStream.range(0, columns.size()).boxed().toList();
    return new Translated(new Read(table, positions, columns), columns);
  }

  private Translated values(LogicalValues values) {
    List<Column> columns = newColumns(RelTypes.schema(values.getRowType()).fields());
    List<List<Expr.Literal>> rows = new ArrayList<>();
    for (List<RexLiteral> tuple : values.getTuples()) {
      rows.add(tuple.stream().map(value -> (Expr.Literal) Rexes.toExpr(value)).toList());
    }
    return new Translated(new Rows(columns, rows), columns);
  }

  private Translated filter(Translated input, RexNode condition) {
    Builder rows = new Builder(input.relation(), workspace);
    new Scope(this, input.fields(), _ -> rows).filter(condition, rows);
    return input.with(rows.build());
  }

  private Translated project(LogicalProject project) {
    Translated input = translate(project.getInput());
    declare(project, input.fields());
    Builder rows = new Builder(input.relation(), workspace);
    Scope scope = new Scope(this, input.fields(), _ -> rows);
    if (project.containsOver()) {
      scope.setWindowResults(new Windows(scope, rows, workspace).translate(project.getProjects()));
    }
    List<Expr> values = project.getProjects().stream().map(scope::translate).toList();
    List<String> names = project.getRowType().getFieldNames();
    List<Column> fields = new ArrayList<>();
    for (Expr value : values) {
      fields.add(rows.column(value, names.get(fields.size())));
    }
    return new Translated(rows.build(), fields);
  }

  private Translated join(LogicalJoin join) {
    Translated left = translate(join.getLeft());
    Translated right = translate(join.getRight());
    List<Column> row = Relations.concat(left.fields(), right.fields());
    declare(join, row);
    JoinKind kind = kind(join.getJoinType());
    if (kind == JoinKind.INNER) {
      Relation product = new Pair(kind, left.relation(), right.relation(), List.of());
      return filter(new Translated(product, row), join.getCondition());
    }
    boolean swapped = join.getJoinType() == JoinRelType.RIGHT;
    Relation preserved = (swapped ? right : left).relation();
    Relation other = (swapped ? left : right).relation();
    Builder first = new Builder(preserved, workspace);
    Builder second = new Builder(other, workspace);
    // A sub-query that reads both sides joins the second, which makes this join a lateral one.
    Function<BitSet, Builder> side =
        read -> read.intersects(Relations.gives(second.build())) ? second : first;
    Expr condition = new Scope(this, row, side).joinCondition(join.getCondition());
    Relation pair = new Pair(kind, first.build(), second.build(), Exprs.conjuncts(condition));
    return new Translated(pair, kind.givesRight() ? row : left.fields());
  }

  private Translated lateral(LogicalCorrelate lateral) {
    Translated left = translate(lateral.getLeft());
    outerRows.put(lateral.getCorrelationId(), left.fields());
    Translated right = translate(lateral.getRight());
    JoinKind kind = kind(lateral.getJoinType());
    return new Translated(
        new Pair(kind, left.relation(), right.relation(), List.of()),
        kind.givesRight() ? Relations.concat(left.fields(), right.fields()) : left.fields());
  }

  private static JoinKind kind(JoinRelType type) {
    return type == JoinRelType.RIGHT ? JoinKind.LEFT : JoinKind.valueOf(type.name());
  }

  private Translated sort(LogicalSort sort) {
    Translated input = translate(sort.getInput());
    List<SortKey> keys = sortKeys(sort.getCollation(), input.fields());
    return input.with(new Order(input.relation(), keys, 0, Sort.ALL));
  }

  private Translated limit(LogicalLimit limit) {
    Translated input = translate(limit.getInput());
    long offset = count(limit.offset(), 0);
    long fetch = count(limit.fetch(), Sort.ALL);
    Order order =
        input.relation() instanceof Order sorted && !sorted.limits()
            ? new Order(sorted.input(), sorted.keys(), offset, fetch)
            : new Order(input.relation(), List.of(), offset, fetch);
    return input.with(limit.ties() ? Ties.keep(order, stores, workspace) : order);
  }

  private long count(Expr constant, long absent) {
    if (workspace.folder().fold(constant) instanceof Expr.Literal literal) {
      long rows = literal.value() instanceof Long value ? value : absent;
      if (rows >= 0) {
        return rows;
      }
    }
    throw new IsinglassException(
        ErrorCode.VALIDATION,
        "A number of rows must be 0 or more, and computed without an error, unlike "
            + SqlText.of(constant, List.of()));
  }

  private Translated unnest(LogicalUnnest unnest) {
    Translated input = translate(unnest.getInput());
    List<Integer> lists = Relations.indexes(input.select(unnest.columns()));
    List<Column> produced = newColumns(unnest.produced());
    return new Translated(
        new Flatten(input.relation(), lists, unnest.ordinality(), unnest.outer(), produced),
        Relations.concat(input.fields(), produced));
  }
}
