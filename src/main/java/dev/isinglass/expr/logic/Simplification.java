package dev.isinglass.expr.logic;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/// Brings conditions into the form in which most can be pushed down.
///
/// No comparison is ever negated: with a NaN, `NOT (x > 2)` is not `x <= 2`.
public final class Simplification {
  private Simplification() {}

  /// A predicate that is true for the same rows, though it may be FALSE where the given one is
  /// NULL.
  public static Expr condition(Expr predicate) {
    if (isNull(predicate)) {
      return Expr.FALSE;
    }
    if (!(predicate instanceof Expr.Call call)) {
      return predicate;
    }
    return switch (call.function()) {
      case Builtin.AND -> conjunction(call.args().stream().map(Simplification::condition).toList());
      case Builtin.OR -> disjunction(call.args().stream().map(Simplification::condition).toList());
      case Builtin.NOT -> negation(call.args().getFirst());
      case Builtin.IS_TRUE -> condition(call.args().getFirst());
      case Builtin.IS_FALSE -> negation(call.args().getFirst());
      default -> call;
    };
  }

  private static boolean isNull(Expr value) {
    return value instanceof Expr.Literal literal
        ? literal.value() == null
        : !Exprs.isPluginCall(value)
            && Predicates.strictArguments(value).stream().anyMatch(Simplification::isNull);
  }

  private static Expr negation(Expr negated) {
    if (isNull(negated) || negated instanceof Expr.Literal) {
      return negated.equals(Expr.FALSE) ? Expr.TRUE : Expr.FALSE;
    }
    if (negated instanceof Expr.Call(Builtin function, List<Expr> args, DataType _)) {
      return switch (function) {
        case AND -> disjunction(args.stream().map(Simplification::negation).toList());
        case OR -> conjunction(args.stream().map(Simplification::negation).toList());
        case NOT -> condition(args.getFirst());
        case IS_NULL -> Exprs.predicate(Builtin.IS_NOT_NULL, args.getFirst());
        case IS_NOT_NULL -> Predicates.isNull(args.getFirst());
        default -> Predicates.not(negated);
      };
    }
    return Predicates.not(negated);
  }

  private static Expr conjunction(List<Expr> terms) {
    List<Expr> flat = withoutRepeats(Exprs.conjuncts(Exprs.and(terms)));
    return flat.contains(Expr.FALSE) ? Expr.FALSE : Exprs.and(flat);
  }

  private static Expr disjunction(List<Expr> terms) {
    List<Expr> flat = withoutRepeats(Exprs.disjuncts(Exprs.or(terms)));
    if (flat.contains(Expr.TRUE)) {
      return Expr.TRUE;
    }
    if (flat.size() < 2) {
      return Exprs.or(flat);
    }
    List<List<Expr>> branches = flat.stream().map(Exprs::conjuncts).toList();
    List<Expr> common =
        branches.getFirst().stream()
            .filter(
                term ->
                    Predicates.isSafe(term)
                        && branches.stream().allMatch(branch -> branch.contains(term)))
            .toList();
    if (common.isEmpty()) {
      return Exprs.or(flat);
    }
    List<Expr> rest =
        branches.stream()
            .map(
                branch ->
                    Exprs.and(branch.stream().filter(term -> !common.contains(term)).toList()))
            .toList();
    return conjunction(Exprs.concat(common, List.of(disjunction(rest))));
  }

  public static List<Expr> withoutRepeats(List<Expr> terms) {
    Set<Expr> seen = new HashSet<>();
    return terms.stream().filter(term -> seen.add(term) || Exprs.isVolatile(term)).toList();
  }
}
