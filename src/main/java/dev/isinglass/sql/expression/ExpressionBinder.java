package dev.isinglass.sql.expression;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.sql.function.CallBinder;
import dev.isinglass.sql.function.FunctionCall;
import dev.isinglass.sql.parser.Mark;
import dev.isinglass.sql.parser.TypeName;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Calls;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Literals;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlLiteralChainOperator;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/// Binds a scalar expression by its form. A form that is not listed here is refused.
public final class ExpressionBinder {
  private ExpressionBinder() {}

  /// Reached through [Block#bind], which gives failures their position.
  public static Expr bind(Block block, SqlNode node) {
    Environment environment = block.environment;
    environment.expansion().countNodes(1);
    return switch (node) {
      case SqlLiteral literal -> Literals.of(literal);
      case SqlIdentifier name when environment.sql().mark(name) == null ->
          ColumnResolver.resolve(block, name);
      case SqlDynamicParam parameter ->
          Literals.parameter(
              environment
                  .analysis()
                  .parameters()
                  .get(environment.sql().parameterNumber(parameter)));
      case SqlCase choice -> choice(block, choice);
      case SqlCall query when query.isA(SqlKind.QUERY) -> SubqueryBinder.scalar(block, query);
      case SqlCall call
          when environment.sql().mark(call.getOperator().getName())
              == Mark.Placeholder.ARRAY_OF_QUERY ->
          SubqueryBinder.array(block, call.operand(0));
      case SqlCall call when OperatorChain.isChain(call) -> OperatorChain.bind(block, call);
      case SqlCall call when FunctionCall.isOne(call) ->
          CallBinder.bind(block, FunctionCall.of(call));
      case SqlCall call -> operator(block, call);
      default -> throw environment.syntax(node, "Expected an expression");
    };
  }

  private static Expr operator(Block block, SqlCall call) {
    return switch (call.getKind()) {
      case AND -> connective(block, Builtin.AND, call);
      case OR -> connective(block, Builtin.OR, call);
      case NOT -> Calls.not(block.bindCondition(call.operand(0)));
      case EQUALS, NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          Comparisons.compare(block, call);
      case IS_NOT_DISTINCT_FROM -> apply(block, Builtin.NOT_DISTINCT, call);
      case IS_DISTINCT_FROM -> Calls.not(apply(block, Builtin.NOT_DISTINCT, call));
      case IS_NULL, IS_UNKNOWN -> nullTest(block, Builtin.IS_NULL, call);
      case IS_NOT_NULL -> nullTest(block, Builtin.IS_NOT_NULL, call);
      case IS_TRUE -> apply(block, Builtin.IS_TRUE, call);
      case IS_FALSE -> apply(block, Builtin.IS_FALSE, call);
      case IS_NOT_TRUE -> Calls.not(apply(block, Builtin.IS_TRUE, call));
      case IS_NOT_FALSE -> Calls.not(apply(block, Builtin.IS_FALSE, call));
      case BETWEEN -> Comparisons.between(block, call);
      case IN -> Comparisons.quantified(block, call, SqlKind.EQUALS, false);
      case NOT_IN -> Calls.not(Comparisons.quantified(block, call, SqlKind.EQUALS, false));
      case SOME, ALL ->
          Comparisons.quantified(
              block,
              call,
              ((SqlQuantifyOperator) call.getOperator()).comparisonKind,
              call.getKind() == SqlKind.ALL);
      case EXISTS -> SubqueryBinder.exists(block, call.operand(0));
      case LIKE, SIMILAR -> like(block, call);
      case MINUS_PREFIX -> apply(block, Builtin.NEGATE, call);
      case PLUS_PREFIX -> block.bind(call.operand(0));
      case ITEM -> subscript(block, call);
      case DOT -> {
        if (!(call.operand(1) instanceof SqlIdentifier field)) {
          throw block.environment.unsupported(call.operand(1), "A call after a dot");
        }
        yield ColumnResolver.field(block.bind(call.operand(0)), field.getSimple());
      }
      case ARRAY_VALUE_CONSTRUCTOR -> apply(block, Builtin.MAKE_LIST, call);
      case ROW -> apply(block, Builtin.MAKE_STRUCT, call);
      case LITERAL_CHAIN -> Literals.of(SqlLiteralChainOperator.concatenateOperands(call));
      case ARGUMENT_ASSIGNMENT ->
          throw block.environment.unsupported(call, "A named argument here");
      default -> throw block.environment.unsupported(call, call.getOperator().getName() + " here");
    };
  }

  private static Expr apply(Block block, DeclaredCallee function, SqlCall call) {
    return Calls.of(function, block.bindAll(call.getOperandList()));
  }

  /// Thousands of terms are a tree as deep as that, so it is walked without recursion.
  private static Expr connective(Block block, Builtin function, SqlCall call) {
    List<Expr> terms = new ArrayList<>();
    Deque<SqlNode> pending = new ArrayDeque<>(List.of(call));
    while (!pending.isEmpty()) {
      SqlNode next = pending.pop();
      if (next.getKind() == call.getKind()) {
        ((SqlCall) next).getOperandList().reversed().forEach(pending::push);
      } else {
        terms.add(block.bindCondition(next));
      }
    }
    return function == Builtin.AND ? Exprs.and(terms) : Exprs.or(terms);
  }

  /// As in PostgreSQL, `(a, b) IS NULL` asks about all the fields, and so does `IS NOT NULL`.
  private static Expr nullTest(Block block, Builtin test, SqlCall call) {
    return Exprs.and(
        Comparisons.row(block, call.operand(0)).stream()
            .map(each -> Calls.of(test, each))
            .toList());
  }

  private static Expr like(Block block, SqlCall call) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    Builtin function =
        call.getKind() == SqlKind.SIMILAR
            ? Builtin.SIMILAR_TO
            : operator.isCaseSensitive() ? Builtin.LIKE : Builtin.ILIKE;
    UnaryOperator<Expr> sense = operator.isNegated() ? Calls::not : matches -> matches;
    if (call.operand(1) instanceof SqlCall quantified
        && block.environment.sql().mark(quantified.getOperator().getName())
            instanceof Mark.Placeholder quantifier) {
      List<Expr> lists = block.bindAll(quantified.getOperandList());
      if (lists.size() != 1
          || call.operandCount() > 2
          || !Exprs.isCall(lists.getFirst(), Builtin.MAKE_LIST)) {
        throw block.environment.unsupported(
            call, "LIKE ANY or ALL, except over ARRAY[…] or a list parameter,");
      }
      List<Expr> patterns = lists.getFirst().args();
      Expr text = block.share(block.bind(call.operand(0)), patterns.size());
      List<Expr> tests =
          patterns.stream().map(pattern -> sense.apply(Calls.of(function, text, pattern))).toList();
      return quantifier == Mark.Placeholder.ALL_PATTERNS ? Exprs.and(tests) : Exprs.or(tests);
    }
    return sense.apply(apply(block, function, call));
  }

  private static Expr subscript(Block block, SqlCall call) {
    if (call.operand(0) instanceof SqlCall colon
        && colon.getKind() == SqlKind.ITEM
        && block.environment.sql().mark(colon.<SqlNode>operand(1)) == Mark.Placeholder.SLICE) {
      if (!(colon.operand(0) instanceof SqlCall from) || from.getKind() != SqlKind.ITEM) {
        throw block.environment.syntax(call, "Only a subscript takes a colon, as in list[2:3]");
      }
      return Calls.of(
          Builtin.SLICE, block.bindAll(List.of(from.operand(0), from.operand(1), call.operand(1))));
    }
    Expr value = block.bind(call.operand(0));
    SqlNode key = call.operand(1);
    if (block.environment.sql().mark(key) instanceof Mark.Cast(TypeName type)) {
      return Calls.cast(block.environment.supplement().beforeCast(value, type), type, false);
    }
    Expr index = block.bind(key);
    return value.type().kind() == Kind.STRUCT
            && index instanceof Expr.Literal(String field, DataType _)
        ? ColumnResolver.field(value, field)
        : Calls.of(Builtin.ITEM, value, index);
  }

  private static Expr choice(Block block, SqlCase choice) {
    List<SqlNode> whens = choice.getWhenOperands();
    List<SqlNode> thens = choice.getThenOperands();
    boolean simple =
        block.environment.sql().mark(whens.getFirst()) == Mark.Placeholder.CASE_SUBJECT;
    Expr subject = simple ? block.share(block.bind(thens.getFirst()), whens.size() - 1) : null;
    if (simple && whens.size() == 1) {
      throw block.environment.syntax(choice, "This CASE has no WHEN");
    }
    List<Expr> args = new ArrayList<>();
    for (int i = simple ? 1 : 0; i < whens.size(); i++) {
      SqlNode when = whens.get(i);
      args.add(
          subject == null
              ? block.bindCondition(when)
              : block.environment.at(
                  when, () -> Calls.of(Builtin.EQUAL, subject, block.bind(when))));
      args.add(block.bind(thens.get(i)));
    }
    args.add(choice.getElseOperand() == null ? Literals.NULL : block.bind(choice.getElseOperand()));
    return Calls.of(Builtin.CASE, args);
  }
}
