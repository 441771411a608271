package dev.isinglass.sql.expression;

import static java.util.Map.entry;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.TimeField;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Literals;
import dev.isinglass.expr.nested.NestedFunctions;
import dev.isinglass.expr.number.IntegerFunctions;
import dev.isinglass.expr.number.MathFunctions;
import dev.isinglass.expr.text.RegexFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.expr.time.TimeShorthands;
import dev.isinglass.sql.function.CallBinder;
import dev.isinglass.sql.parser.QuerySyntax;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.parser.Syntax.Operation;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Environment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/// Binds a scalar expression by its form.
public final class ExpressionBinder {
  private static final Map<String, BinaryOperator<Expr>> INFIX =
      Map.ofEntries(
          entry("+", Builtin.ADD::call),
          entry("-", Builtin.SUBTRACT::call),
          entry("*", Builtin.MULTIPLY::call),
          entry("/", Builtin.DIVIDE::call),
          entry("%", Builtin.MODULO::call),
          entry("^", MathFunctions.POWER::call),
          entry("||", Builtin.CONCATENATE::call),
          entry("&", IntegerFunctions.BITWISE_AND::call),
          entry("|", IntegerFunctions.BITWISE_OR::call),
          entry("<<", IntegerFunctions.SHIFT_LEFT::call),
          entry(">>", IntegerFunctions.SHIFT_RIGHT::call),
          entry("@>", NestedFunctions.ARRAY_HAS_ALL::call),
          entry("<@", (part, whole) -> NestedFunctions.ARRAY_HAS_ALL.call(whole, part)),
          entry("&&", NestedFunctions.ARRAY_HAS_ANY::call),
          entry("~", RegexFunctions.REGEXP_LIKE::call),
          entry("~*", (a, b) -> RegexFunctions.REGEXP_LIKE.call(a, b, Exprs.text("i"))),
          entry("AT TIME ZONE", (time, zone) -> TimeFunctions.AT_TIME_ZONE.call(zone, time)));

  private ExpressionBinder() {}

  /// Reached through [Block#bind], which gives failures their position.
  public static Expr bind(Block block, Syntax node) {
    Environment environment = block.environment;
    environment.expansion().countNodes(1);
    return switch (node) {
      case Syntax.Constant constant -> Literals.of(constant.value());
      case Syntax.Parameter parameter ->
          Literals.of(environment.analysis().parameters().get(parameter.number()));
      case Syntax.Name name -> ColumnResolver.resolve(block, name);
      case Syntax.Cast(_, Syntax value, TypeName type, boolean nullOnFailure) ->
          Calls.cast(
              environment.supplement().beforeCast(block.bind(value), type), type, nullOnFailure);
      case Syntax.Call call -> CallBinder.bind(block, call);
      case Operation operation -> operation(block, operation.operator(), operation);
      case QuerySyntax query -> SubqueryBinder.scalar(block, query);
      default ->
          throw environment.invalid(node, "* can stand only in a select list and in count(*)");
    };
  }

  private static Expr operation(Block block, String operator, Operation call) {
    List<Syntax> operands = call.operands();
    return switch (operator) {
      case "AND" -> Exprs.and(operands.stream().map(block::bindCondition).toList());
      case "OR" -> Exprs.or(operands.stream().map(block::bindCondition).toList());
      case "NOT" -> Calls.not(block.bindCondition(call.operand(0)));
      case "=", "==", "IN" -> Comparisons.compare(block, Builtin.EQUAL, call);
      case "<>", "!=" -> Comparisons.compare(block, Builtin.NOT_EQUAL, call);
      case "<" -> Comparisons.compare(block, Builtin.LESS, call);
      case "<=" -> Comparisons.compare(block, Builtin.LESS_OR_EQUAL, call);
      case ">" -> Comparisons.compare(block, Builtin.GREATER, call);
      case ">=" -> Comparisons.compare(block, Builtin.GREATER_OR_EQUAL, call);
      case "BETWEEN", "BETWEEN SYMMETRIC" ->
          Comparisons.between(block, call, operator.endsWith("SYMMETRIC"));
      case "NOT IN", "NOT BETWEEN", "NOT BETWEEN SYMMETRIC", "IS NOT TRUE", "IS NOT FALSE" ->
          Calls.not(operation(block, operator.replace("NOT ", ""), call));
      case "!~", "!~*" ->
          Calls.not(block.bind(new Operation(call.at(), operator.substring(1), operands)));
      case "IS NOT DISTINCT FROM" -> Calls.of(Builtin.NOT_DISTINCT, block.bindAll(operands));
      case "IS DISTINCT FROM" -> Calls.not(Calls.of(Builtin.NOT_DISTINCT, block.bindAll(operands)));
      case "IS NULL", "ISNULL", "IS UNKNOWN" -> nullTest(block, Builtin.IS_NULL, call);
      case "IS NOT NULL", "NOTNULL", "IS NOT UNKNOWN" -> nullTest(block, Builtin.IS_NOT_NULL, call);
      case "IS TRUE" -> Calls.of(Builtin.IS_TRUE, block.bindAll(operands));
      case "IS FALSE" -> Calls.of(Builtin.IS_FALSE, block.bindAll(operands));
      case "LIKE", "NOT LIKE", "~~", "!~~" -> like(block, Builtin.LIKE, call);
      case "ILIKE", "NOT ILIKE", "~~*", "!~~*" -> like(block, Builtin.ILIKE, call);
      case "SIMILAR TO", "NOT SIMILAR TO" -> like(block, Builtin.SIMILAR_TO, call);
      case "EXISTS" -> SubqueryBinder.exists(block, call.operand(0));
      case "ARRAY" -> SubqueryBinder.array(block, call.operand(0));
      case "NEGATE" -> Calls.of(Builtin.NEGATE, block.bindAll(operands));
      case "PLUS" -> block.bind(call.operand(0));
      case "LIST" -> Calls.of(Builtin.MAKE_LIST, block.bindAll(operands));
      case "ROW" -> Calls.of(Builtin.MAKE_STRUCT, block.bindAll(operands));
      case "[:]" -> Calls.of(Builtin.SLICE, block.bindAll(operands));
      case "[]" -> subscript(block.bind(call.operand(0)), block.bind(call.operand(1)));
      case "." ->
          ColumnResolver.field(block.bind(call.operand(0)), ((Syntax.Name) call.operand(1)).text());
      case "CASE" -> choice(block, operands);
      case "INTERVAL" ->
          TimeShorthands.interval(
              block.bind(call.operand(0)),
              (TimeField) Objects.requireNonNull(((Syntax.Constant) call.operand(1)).value()));
      case "=>" -> throw block.environment.unsupported(call, "A named argument here");

      default -> {
        if (!INFIX.containsKey(operator)) {
          throw block.environment.unsupported(call, "The operator " + operator + " here");
        }
        yield chain(block, call);
      }
    };
  }

  /// A run of operators is a tree as deep as it is long, so it is bound without recursion.
  private static Expr chain(Block block, Operation last) {
    Deque<Operation> steps = new ArrayDeque<>(List.of(last));
    while (steps.getFirst().operand(0) instanceof Operation left
        && INFIX.containsKey(left.operator())) {
      steps.push(left);
    }
    Expr value = block.bind(steps.getFirst().operand(0));
    for (Operation step : steps) {
      Expr left = value;
      BinaryOperator<Expr> function = Objects.requireNonNull(INFIX.get(step.operator()));
      value =
          block.environment.at(
              step.operand(1),
              () -> Calls.checked(function.apply(left, block.bind(step.operand(1)))));
    }
    return value;
  }

  /// As in PostgreSQL, `(a, b) IS NULL` asks about all the fields, and so does `IS NOT NULL`.
  private static Expr nullTest(Block block, Builtin test, Operation call) {
    return Exprs.and(
        block.bindAll(call.operand(0).fields()).stream().map(it -> Calls.of(test, it)).toList());
  }

  private static Expr like(Block block, Builtin function, Operation call) {
    boolean negated = call.operator().startsWith("NOT") || call.operator().startsWith("!");
    UnaryOperator<Expr> sense = negated ? Calls::not : matches -> matches;
    if (!(call.operand(1) instanceof Operation quantified && quantified.is("ANY", "ALL"))) {
      return sense.apply(Calls.of(function, block.bindAll(call.operands())));
    }
    List<Expr> lists = block.bindAll(quantified.operands());
    if (lists.size() != 1 || !Exprs.isCall(lists.getFirst(), Builtin.MAKE_LIST)) {
      throw block.environment.unsupported(
          call, "LIKE ANY or ALL, except over ARRAY[…] or a list parameter,");
    }
    List<Expr> patterns = lists.getFirst().args();
    Expr text = block.share(block.bind(call.operand(0)), patterns.size());
    List<Expr> tests =
        patterns.stream().map(pattern -> sense.apply(Calls.of(function, text, pattern))).toList();
    return quantified.is("ALL") ? Exprs.and(tests) : Exprs.or(tests);
  }

  private static Expr subscript(Expr value, Expr index) {
    return value.type().kind() == Kind.STRUCT && index instanceof Expr.Literal(String field, _)
        ? ColumnResolver.field(value, field)
        : Calls.of(Builtin.ITEM, value, index);
  }

  private static Expr choice(Block block, List<Syntax> operands) {
    int first = 1 - operands.size() % 2;
    Expr subject =
        first == 0 ? null : block.share(block.bind(operands.getFirst()), operands.size() / 2 - 1);
    List<Expr> args = new ArrayList<>();
    for (int i = first; i < operands.size() - 1; i += 2) {
      Syntax when = operands.get(i);
      args.add(
          subject == null
              ? block.bindCondition(when)
              : block.environment.at(
                  when, () -> Calls.of(Builtin.EQUAL, subject, block.bind(when))));
      args.add(block.bind(operands.get(i + 1)));
    }
    args.add(block.bind(operands.getLast()));
    return Calls.of(Builtin.CASE, args);
  }
}
