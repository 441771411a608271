package dev.isinglass.sql.algebra;

import com.google.common.collect.ImmutableBiMap;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/// Converts between [Expr] and Calcite's expressions, losing nothing either way.
///
/// In the normal form, AND, OR, NOT, `IS [NOT] NULL` and comparisons that involve no float are
/// Calcite's standard operators, so that its rules see conjuncts and equi-joins. Everything else,
/// casts and float comparisons included, is opaque to Calcite: convert it to see what it is.
public final class Rexes {
  private static final ImmutableBiMap<Builtin, SqlOperator> STANDARD =
      ImmutableBiMap.<Builtin, SqlOperator>builder()
          .put(Builtin.AND, SqlStdOperatorTable.AND)
          .put(Builtin.OR, SqlStdOperatorTable.OR)
          .put(Builtin.NOT, SqlStdOperatorTable.NOT)
          .put(Builtin.IS_NULL, SqlStdOperatorTable.IS_NULL)
          .put(Builtin.IS_NOT_NULL, SqlStdOperatorTable.IS_NOT_NULL)
          .put(Builtin.EQUAL, SqlStdOperatorTable.EQUALS)
          .put(Builtin.NOT_EQUAL, SqlStdOperatorTable.NOT_EQUALS)
          .put(Builtin.LESS, SqlStdOperatorTable.LESS_THAN)
          .put(Builtin.LESS_OR_EQUAL, SqlStdOperatorTable.LESS_THAN_OR_EQUAL)
          .put(Builtin.GREATER, SqlStdOperatorTable.GREATER_THAN)
          .put(Builtin.GREATER_OR_EQUAL, SqlStdOperatorTable.GREATER_THAN_OR_EQUAL)
          .put(Builtin.NOT_DISTINCT, SqlStdOperatorTable.IS_NOT_DISTINCT_FROM)
          .buildOrThrow();

  private Rexes() {}

  /// For an expression over input columns alone.
  public static Expr toExpr(RexNode rex) {
    return toExpr(
        rex,
        leaf -> {
          throw new IllegalArgumentException("Not an expression over input columns: " + leaf);
        });
  }

  /// Also reads the standard operators that Calcite's own rules make, such as CASE and CAST.
  ///
  /// @param foreign stands in for each sub-query, window call and correlated reference
  public static Expr toExpr(RexNode rex, Function<RexNode, Expr> foreign) {
    return switch (rex) {
      case RexInputRef column ->
          new Expr.Column(column.getIndex(), RelTypes.toData(column.getType()));
      case RexLiteral literal -> RexLiterals.toExpr(literal);
      case RexSubQuery _, RexOver _ -> foreign.apply(rex);
      case RexCall call -> call(call, foreign);
      default -> foreign.apply(rex);
    };
  }

  /// The normal form of an expression over input columns.
  ///
  /// @param input the row that the expression's columns refer to
  public static RexNode toRex(Expr expr, RelDataType input) {
    return toRex(expr, column -> RexInputRef.of(column, input));
  }

  /// The normal form of an expression whose columns may stand for anything.
  ///
  /// @param columns what each [Expr.Column] stands for, by its index
  public static RexNode toRex(Expr expr, IntFunction<RexNode> columns) {
    if (expr instanceof Expr.Column column) {
      return columns.apply(column.index());
    }
    if (expr instanceof Expr.Literal literal) {
      return literal(literal);
    }
    List<RexNode> operands = new ArrayList<>();
    for (Expr arg : expr.args()) {
      operands.add(toRex(arg, columns));
    }
    if (expr instanceof Expr.Call(Builtin function, _, _) && isStandard((Expr.Call) expr)) {
      SqlOperator operator = Objects.requireNonNull(STANDARD.get(function));
      List<RexNode> flat =
          function == Builtin.AND || function == Builtin.OR
              ? List.copyOf(RexUtil.flatten(operands, operator))
              : operands;
      return RelBuilders.REX.makeCall(truthType(function), operator, flat);
    }
    return opaque(expr, operands);
  }

  /// A `RexLiteral`, or a call without operands for what Calcite's literals cannot hold: NaN,
  /// infinities, negative zero, years beyond 1 to 9999 and nested values.
  public static RexNode literal(Expr.Literal literal) {
    RexLiteral exact = RexLiterals.toRex(literal);
    return exact != null ? exact : opaque(literal, List.of());
  }

  /// The function for one of the six kinds of comparison.
  public static Builtin comparison(SqlKind comparison) {
    return switch (comparison) {
      case EQUALS -> Builtin.EQUAL;
      case NOT_EQUALS -> Builtin.NOT_EQUAL;
      case LESS_THAN -> Builtin.LESS;
      case LESS_THAN_OR_EQUAL -> Builtin.LESS_OR_EQUAL;
      case GREATER_THAN -> Builtin.GREATER;
      case GREATER_THAN_OR_EQUAL -> Builtin.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException(comparison + " is no comparison");
    };
  }

  private static RexNode opaque(Expr expr, List<RexNode> operands) {
    OpaqueOperator operator = new OpaqueOperator(expr);
    return RelBuilders.REX.makeCall(operator.type(), operator, operands);
  }

  private static boolean isStandard(Expr.Call call) {
    return switch (call.function()) {
      case Builtin.AND, Builtin.OR, Builtin.NOT, Builtin.IS_NULL, Builtin.IS_NOT_NULL -> true;
      default -> {
        if (!STANDARD.containsKey(call.function())) {
          yield false;
        }
        Kind compared = call.args().getFirst().type().kind();
        yield !compared.isFloat() && !compared.isNested();
      }
    };
  }

  private static RelDataType truthType(Builtin function) {
    boolean neverNull =
        function == Builtin.IS_NULL
            || function == Builtin.IS_NOT_NULL
            || function == Builtin.NOT_DISTINCT;
    return RelTypes.FACTORY.createTypeWithNullability(RelTypes.toRel(DataType.BOOLEAN), !neverNull);
  }

  private static Expr call(RexCall call, Function<RexNode, Expr> foreign) {
    if (call.getOperator().equals(SqlStdOperatorTable.SEARCH)) {
      return toExpr(RexUtil.expandSearch(RelBuilders.REX, null, call), foreign);
    }
    List<Expr> args = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      args.add(toExpr(operand, foreign));
    }
    if (call.getOperator() instanceof OpaqueOperator opaque) {
      return opaque.apply(args);
    }
    Builtin standard = STANDARD.inverse().get(call.getOperator());
    if (standard != null) {
      return new Expr.Call(standard, args, DataType.BOOLEAN);
    }
    DataType type = RelTypes.toData(call.getType());
    return switch (call.getKind()) {
      case CAST -> Exprs.cast(args.getFirst(), type);
      case CASE -> new Expr.Call(Builtin.CASE, args, type);
      case COALESCE -> new Expr.Call(Builtin.COALESCE, args, type);
      case IS_TRUE -> new Expr.Call(Builtin.IS_TRUE, args, type);
      case IS_FALSE -> new Expr.Call(Builtin.IS_FALSE, args, type);
      case IS_NOT_TRUE -> not(Builtin.IS_TRUE, args);
      case IS_NOT_FALSE -> not(Builtin.IS_FALSE, args);
      case IS_DISTINCT_FROM -> not(Builtin.NOT_DISTINCT, args);
      default -> throw new IllegalArgumentException("Not in the normal form: " + call);
    };
  }

  private static Expr not(Builtin test, List<Expr> args) {
    return Exprs.predicate(Builtin.NOT, new Expr.Call(test, args, DataType.BOOLEAN));
  }
}
