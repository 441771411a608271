package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.exec.RowBuffer;
import dev.isinglass.exec.Source;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.SqlText;
import dev.isinglass.offload.calibration.Shape;
import dev.isinglass.offload.device.Condition;
import dev.isinglass.offload.device.DeviceException;
import dev.isinglass.offload.device.Kernel;
import dev.isinglass.plan.physical.Filter;
import dev.isinglass.report.OffloadDecision;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// A filter whose predicate translates to a [Condition]: compare and compact, then gather.
final class DeviceFilter extends DeviceAlgorithm {
  private static final Map<Builtin, Condition.Comparison> COMPARISONS =
      Map.of(
          Builtin.EQUAL, Condition.Comparison.EQUAL,
          Builtin.NOT_EQUAL, Condition.Comparison.NOT_EQUAL,
          Builtin.LESS, Condition.Comparison.LESS,
          Builtin.LESS_OR_EQUAL, Condition.Comparison.LESS_OR_EQUAL,
          Builtin.GREATER, Condition.Comparison.GREATER,
          Builtin.GREATER_OR_EQUAL, Condition.Comparison.GREATER_OR_EQUAL);

  private final Filter node;

  DeviceFilter(Filter node) {
    this.node = node;
  }

  @Override
  public Shape shape() {
    return shape(
        OffloadDecision.Operator.FILTER,
        node.schema().select(Exprs.columns(node.predicate()).stream().boxed().toList()).types());
  }

  @Override
  public Optional<String> obstacle() {
    return untranslatable(node.predicate(), 0)
        .map(part -> "the device cannot evaluate " + SqlText.of(part, node.schema().names()));
  }

  @Override
  long bytesPerRow() {
    return 8L * Exprs.columns(node.predicate()).cardinality() + 8;
  }

  @Override
  Source run(List<RowBuffer> inputs, DeviceWork work) throws DeviceException {
    RowBuffer rows = inputs.getFirst();
    Condition condition = new Translation(rows, work).of(node.predicate());
    MemorySegment selected = work.output(4L * rows.size());
    int count =
        work.call(
            Kernel.SELECT,
            rows.size(),
            0,
            device -> device.select(condition, rows.size(), selected));
    return DeviceResult.picking(rows, selected, count, work);
  }

  /// The first part of a predicate that [Translation] does not cover.
  private static Optional<Expr> untranslatable(Expr predicate, int depth) {
    if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, DataType _))) {
      return predicate instanceof Expr.Column && predicate.type().equals(DataType.BOOLEAN)
          ? Optional.empty()
          : Optional.of(predicate);
    }
    if (depth < Condition.MAX_DEPTH - 1
        && Set.of(Builtin.AND, Builtin.OR, Builtin.NOT, Builtin.IMPLIED).contains(function)) {
      return args.stream().flatMap(arg -> untranslatable(arg, depth + 1).stream()).findFirst();
    }
    boolean covered =
        switch (function) {
          case IS_NULL, IS_NOT_NULL -> args.getFirst() instanceof Expr.Column;
          default ->
              (COMPARISONS.containsKey(function) || (function == Builtin.IN && args.size() <= 64))
                  && (number(args.getFirst()).isPresent()
                      || args.stream().skip(1).allMatch(arg -> number(arg).isPresent()))
                  && args.stream()
                      .allMatch(
                          arg ->
                              number(arg).isPresent()
                                  || (arg instanceof Expr.Literal literal
                                      && literal.value() != null));
        };
    return covered ? Optional.empty() : Optional.of(predicate);
  }

  /// The column that an operand reads, if it is stored as a number of at most 64 bits. Devices
  /// widen anyway, so a cast that only widens is looked through.
  private static Optional<Expr.Column> number(Expr operand) {
    if (Exprs.isCall(operand, Builtin.CAST)) {
      Kind from = operand.args().getFirst().type().kind();
      Kind to = operand.type().kind();
      boolean widens =
          (from == Kind.REAL && to == Kind.DOUBLE)
              || (from.isInteger() && to.isInteger() && from.compareTo(to) <= 0);
      return widens ? number(operand.args().getFirst()) : Optional.empty();
    }
    Layout layout = operand.type().layout();
    return operand instanceof Expr.Column column && layout.isFixed() && layout.width() <= 8
        ? Optional.of(column)
        : Optional.empty();
  }

  private static final class Translation {
    private final Batch rows;
    private final DeviceWork work;
    private final Map<Integer, Condition.Column> imported = new HashMap<>();

    Translation(Batch rows, DeviceWork work) {
      this.rows = rows;
      this.work = work;
    }

    Condition of(Expr predicate) throws DeviceException {
      if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, DataType _))) {
        return compare(predicate, Condition.Comparison.EQUAL, Expr.TRUE);
      }
      Expr first = args.getFirst();
      return switch (function) {
        case AND -> new Condition.And(all(args));
        case OR -> new Condition.Or(all(args));
        case NOT -> new Condition.Not(of(first));
        case IMPLIED -> of(first);
        case IS_NULL -> isNull((Expr.Column) first);
        case IS_NOT_NULL -> new Condition.Not(isNull((Expr.Column) first));
        case IN ->
            new Condition.Or(
                all(
                    args.stream()
                        .skip(1)
                        .map(item -> Exprs.predicate(Builtin.EQUAL, first, item))
                        .toList()));
        default ->
            compare(first, Objects.requireNonNull(COMPARISONS.get(function)), args.getLast());
      };
    }

    private List<Condition> all(List<Expr> predicates) throws DeviceException {
      List<Condition> conditions = new ArrayList<>();
      for (Expr predicate : predicates) {
        conditions.add(of(predicate));
      }
      return conditions;
    }

    private Condition isNull(Expr.Column column) throws DeviceException {
      return new Condition.IsNull(work.validity(rows.column(column.index())));
    }

    private Condition compare(Expr left, Condition.Comparison comparison, Expr right)
        throws DeviceException {
      if (left instanceof Expr.Literal) {
        return compare(right, mirrored(comparison), left);
      }
      if (!(right instanceof Expr.Literal literal)) {
        return new Condition.CompareColumns(column(left), comparison, column(right));
      }
      long bits =
          switch (Objects.requireNonNull(literal.value())) {
            case Boolean flag -> flag ? 1 : 0;
            case Double number -> Double.doubleToRawLongBits(number);
            case Object other -> Values.unbox(literal.type(), other);
          };
      return new Condition.CompareLiteral(column(left), comparison, bits);
    }

    private Condition.Column column(Expr operand) throws DeviceException {
      int index = number(operand).orElseThrow().index();
      Condition.Column column = imported.get(index);
      if (column == null) {
        Vector values = rows.column(index);
        column =
            new Condition.Column(
                values.type().kind().isFloat() ? Condition.Type.DOUBLE : Condition.Type.LONG,
                work.widened(values),
                work.validity(values));
        imported.put(index, column);
      }
      return column;
    }

    private static Condition.Comparison mirrored(Condition.Comparison comparison) {
      return switch (comparison) {
        case EQUAL, NOT_EQUAL -> comparison;
        case LESS -> Condition.Comparison.GREATER;
        case LESS_OR_EQUAL -> Condition.Comparison.GREATER_OR_EQUAL;
        case GREATER -> Condition.Comparison.LESS;
        case GREATER_OR_EQUAL -> Condition.Comparison.LESS_OR_EQUAL;
      };
    }
  }
}
