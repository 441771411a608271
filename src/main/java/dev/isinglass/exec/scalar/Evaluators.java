package dev.isinglass.exec.scalar;

import dev.isinglass.column.Batch;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.column.Layout;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Vector;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.expr.function.BuiltinFunction;
import dev.isinglass.expr.function.Errors;
import dev.isinglass.expr.text.TextFunctions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Builds one worker's tree of evaluators.
///
/// @param usesDictionaries false inside an expression that already runs once for each entry
record Evaluators(
    ExpressionCompiler query, Memory memory, Stride stride, boolean usesDictionaries) {
  Evaluators(ExpressionCompiler query, Memory memory, Stride stride) {
    this(query, memory, stride, true);
  }

  Evaluator compile(Expr expr) {
    DictionaryEvaluator byEntry = byEntry(expr);
    if (byEntry != null) {
      return byEntry;
    }
    return switch (expr) {
      case Expr.Column(int index, DataType _) -> batch -> batch.column(index);
      case Expr.Variable _ -> throw new IllegalArgumentException("Not lowered: " + expr);
      case Expr.Literal literal -> new Constant(literal, memory);
      case Expr.Call call when Exprs.isPluginCall(call) ->
          sized(call, new PluginEvaluator(call, this));
      case Expr.Call call ->
          sized(
              call,
              call.function() instanceof BuiltinFunction function
                  ? new CallEvaluator(call, function.implement(call), this)
                  : operator((Builtin) call.function(), call));
    };
  }

  /// Strings and nested values may be large. A constant one was too large to fold into the plan.
  private Evaluator sized(Expr call, Evaluator evaluator) {
    if (call.type().layout() != Layout.BYTES) {
      return evaluator;
    }
    return Exprs.contains(call, part -> part instanceof Expr.Column) || Exprs.isVolatile(call)
        ? stride.watching(evaluator)
        : new Constant(evaluator, call.type(), memory);
  }

  Evaluator[] compileAll(List<Expr> exprs) {
    return exprs.stream().map(this::compile).toArray(Evaluator[]::new);
  }

  PartialEvaluator partial(Expr expr) {
    DictionaryEvaluator byEntry = byEntry(expr);
    return byEntry != null ? byEntry : new GatheringEvaluator(expr, compile(expr), memory);
  }

  Evaluators withoutDictionaries() {
    return new Evaluators(query, memory, stride, false);
  }

  Vector vector(DataType type) {
    return new Vector(type, memory);
  }

  /// The text column, if the expression is a function of that alone.
  Expr.@Nullable Column dictionaryColumn(Expr expr) {
    List<Expr.Column> columns = new ArrayList<>(1);
    boolean unfit =
        !usesDictionaries
            || expr instanceof Expr.Column
            || Exprs.contains(
                expr,
                part -> part instanceof Expr.Column column && !isTheTextColumn(column, columns))
            || Exprs.isVolatile(expr);
    return unfit || columns.isEmpty() ? null : columns.getFirst();
  }

  private static boolean isTheTextColumn(Expr.Column column, List<Expr.Column> seen) {
    if (seen.isEmpty()) {
      seen.add(column);
    }
    return column.type().layout() == Layout.BYTES && column.equals(seen.getFirst());
  }

  private @Nullable DictionaryEvaluator byEntry(Expr expr) {
    Expr.Column column = dictionaryColumn(expr);
    return column == null
        ? null
        : new DictionaryEvaluator(expr, column, withoutDictionaries().compile(expr), memory);
  }

  private Evaluator operator(Builtin operator, Expr.Call call) {
    List<Expr> args = call.args();
    return switch (operator) {
      case IMPLIED -> compile(args.getFirst());
      case TRY ->
          Traits.canFail(args.getFirst())
              ? new TryEvaluator(args.getFirst(), this)
              : compile(args.getFirst());
      case AND, OR -> new Connective(call, this);
      case IS_NULL, IS_NOT_NULL, IS_TRUE, IS_FALSE, NOT_DISTINCT -> NullTests.compile(call, this);
      case CASE -> Conditionals.choice(call, this);
      case COALESCE -> Conditionals.coalesce(call, this);
      case GREATEST, LEAST -> Conditionals.extreme(call, this);
      case BETWEEN, NULLIF -> expanded(call);
      case IN ->
          args.stream().skip(1).allMatch(item -> item instanceof Expr.Literal)
              ? new CallEvaluator(
                  new Expr.Call(Builtin.IN, args.subList(0, 1), call.type()),
                  InList.of(call, memory),
                  this)
              : expanded(call);
      case ILIKE -> {
        List<Expr> folded = new ArrayList<>(args);
        folded.set(0, new Expr.Call(TextFunctions.LOWER, args.subList(0, 1), DataType.VARCHAR));
        yield strict(operator, new Expr.Call(Builtin.ILIKE, folded, call.type()));
      }
      default -> strict(operator, call);
    };
  }

  private Evaluator strict(Builtin operator, Expr.Call call) {
    boolean cast = operator == Builtin.CAST || operator == Builtin.TRY_CAST;
    if (cast && call.args().getFirst().type().kind() == Kind.NULL) {
      return new Constant(new Expr.Literal(null, call.type()), memory);
    }
    return new CallEvaluator(call, OperatorKernels.of(operator, call), this);
  }

  /// Evaluates each argument once, then a longer expression that may read them often.
  private Evaluator expanded(Expr.Call call) {
    Evaluator[] evaluators = compileAll(call.args());
    List<Expr> args = Exprs.columnsOf(call.args().stream().map(Expr::type).toList());
    Evaluator body = compile(expand(call, args));
    Vector[] values = new Vector[evaluators.length];
    return batch -> {
      for (int i = 0; i < values.length; i++) {
        values[i] = evaluators[i].evaluate(batch);
      }
      return body.evaluate(Batch.of(batch.size(), values));
    };
  }

  /// `BETWEEN`, `NULLIF` or `IN` of these arguments, in simpler terms.
  static Expr expand(Expr.Call call, List<Expr> args) {
    Expr value = args.getFirst();
    return switch (call.function()) {
      case Builtin.BETWEEN ->
          Exprs.predicate(
              Builtin.AND,
              Exprs.predicate(Builtin.GREATER_OR_EQUAL, value, args.get(1)),
              Exprs.predicate(Builtin.LESS_OR_EQUAL, value, args.get(2)));
      case Builtin.NULLIF ->
          new Expr.Call(
              Builtin.CASE,
              List.of(
                  Exprs.predicate(Builtin.EQUAL, value, args.get(1)),
                  new Expr.Literal(null, call.type()),
                  value),
              call.type());
      case Builtin.IN ->
          Exprs.or(
              args.stream()
                  .skip(1)
                  .map(item -> Exprs.predicate(Builtin.EQUAL, value, item))
                  .toList());
      default -> throw Errors.unexpected(call);
    };
  }
}
