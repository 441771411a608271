package dev.isinglass.hooks;

import dev.isinglass.column.Kind;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.plugin.HookAnswer;
import dev.isinglass.plugin.HookGuard;
import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.report.HookDecision.Outcome;
import dev.isinglass.sdk.Hooks;
import dev.isinglass.sdk.Implication;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/// Asks implies hooks, once for each distinct call, and puts Exact rules in the place of calls.
final class ImpliesRules {
  /// Rules may repeat their arguments, so nested calls could otherwise grow without end.
  private static final int LARGEST_RULE = 2_000;

  /// How many calls that appear only in rules are asked about, in one query.
  private static final int MOST_NESTED_QUESTIONS = 1_000;

  /// @param exact whether it takes the call's place. If not, it is a condition that a BOOLEAN call
  ///     needs, or else a value that equals the call but might fail
  private record Rule(Expr value, boolean exact) {}

  private final HookGuard guard;
  private final KnownFunctions known;
  private final HookLog log;
  private final Map<Expr.Call, Optional<Rule>> answers = new HashMap<>();

  /// The functions whose rules are being worked through. Rules may refer to each other, so none of
  /// these is asked again inside them.
  private final Set<InstalledFunction> active = new HashSet<>();

  private int nestedQuestions;

  ImpliesRules(HookGuard guard, KnownFunctions known, HookLog log) {
    this.guard = guard;
    this.known = known;
    this.log = log;
  }

  /// An equal expression with every Exact rule applied, arguments first. None applies within `TRY`,
  /// which shows where a body fails and its rule does not.
  Expr applyExact(Expr expr) {
    if (Exprs.isCall(expr, Builtin.TRY) || !Exprs.contains(expr, Exprs::isPluginCall)) {
      return expr;
    }
    List<Expr> args = expr.args().stream().map(this::applyExact).toList();
    Expr current = args.equals(expr.args()) ? expr : known.folder().fold(expr.withArgs(args));
    if (!(current instanceof Expr.Call call && Exprs.isPluginCall(call))) {
      return current;
    }
    Rule rule = ask(call).filter(Rule::exact).orElse(null);
    if (rule == null) {
      return call;
    }
    Expr replacement = within(call, () -> applyExact(rule.value()));
    if (isTooLarge(replacement)) {
      log.declined(call, Hooks.Kind.IMPLIES, Outcome.NONE, "the rule is too large");
      return call;
    }
    log.derived(call, Hooks.Kind.IMPLIES, Outcome.EXACT, replacement);
    return replacement;
  }

  /// Passes on a condition that is true wherever the call is true.
  <T> Optional<T> withNecessary(Expr.Call call, Function<Expr, T> use) {
    return ask(call).map(rule -> within(call, () -> use.apply(applyExact(rule.value()))));
  }

  /// The term with the Exact rules that might fail, and so may only prune, in place of their calls.
  /// Empty if it has none.
  Optional<Expr> forPruning(Expr term) {
    if (Exprs.isVolatile(term)) {
      return Optional.empty();
    }
    List<Expr.Call> replaced = new ArrayList<>();
    Expr equal = withRules(term, true, replaced);
    replaced.forEach(call -> log.derived(call, Hooks.Kind.IMPLIES, Outcome.NECESSARY, equal));
    return replaced.isEmpty() ? Optional.empty() : Optional.of(equal);
  }

  /// @param needed whether the term cannot be true if this part is NULL; only then can a `TRY` go
  private Expr withRules(Expr part, boolean needed, List<Expr.Call> replaced) {
    if (!(part instanceof Expr.Call given)) {
      return part;
    }
    if (Exprs.isCall(given, Builtin.TRY)) {
      return needed ? withRules(given.args().getFirst(), true, replaced) : given;
    }
    List<Expr> strict = needed ? given.function().strictArguments(given) : List.of();

    List<Expr> args = new ArrayList<>();
    for (Expr arg : given.args()) {
      args.add(withRules(arg, args.size() < strict.size(), replaced));
    }
    Expr.Call call = new Expr.Call(given.function(), args, given.type());
    if (!Exprs.isPluginCall(call) || call.type().kind() == Kind.BOOLEAN) {
      return call;
    }
    Optional<Expr> value =
        ask(call)
            .map(rule -> within(call, () -> applyExact(rule.value())))
            .filter(rule -> !isTooLarge(rule));
    value.ifPresent(_ -> replaced.add(call));
    return value.orElse(call);
  }

  private <T> T within(Expr.Call call, Supplier<T> work) {
    active.add(PluginFunction.of(call));
    try {
      return work.get();
    } finally {
      active.remove(PluginFunction.of(call));
    }
  }

  private Optional<Rule> ask(Expr.Call call) {
    if (!PluginFunction.of(call).has(Hooks.Kind.IMPLIES)
        || active.contains(PluginFunction.of(call))
        || Exprs.isVolatile(call)
        || (!active.isEmpty() && ++nestedQuestions > MOST_NESTED_QUESTIONS)) {
      return Optional.empty();
    }
    return answers.computeIfAbsent(call, this::askHook);
  }

  private Optional<Rule> askHook(Expr.Call call) {
    RuleExchange exchange = new RuleExchange(known, log.names());
    HookAnswer<Implication> answer =
        guard.implies(PluginFunction.of(call), exchange.show(call.args()), exchange);
    return log.unwrap(call, Hooks.Kind.IMPLIES, answer)
        .flatMap(
            implication -> {
              try {
                return check(
                    call,
                    exchange.read(implication.expression()),
                    implication instanceof Implication.Exact);
              } catch (RuntimeException | StackOverflowError nonsense) {
                String why =
                    Objects.requireNonNullElse(nonsense.getMessage(), "it is nested too deeply");
                log.declined(
                    call, Hooks.Kind.IMPLIES, Outcome.FAILED, "the rule makes no sense: " + why);
                return Optional.empty();
              }
            });
  }

  private Optional<Rule> check(Expr.Call call, Expr rule, boolean exact) {
    Kind kind = call.type().kind();
    if (rule.type().kind() != kind && !(rule.type().kind().isNumeric() && kind.isNumeric())) {
      throw new IllegalArgumentException(
          "it is a " + rule.type() + ", and the call a " + call.type());
    }
    if (isTooLarge(rule)) {
      log.declined(call, Hooks.Kind.IMPLIES, Outcome.NONE, "the rule is too large");
      return Optional.empty();
    }
    if (Exprs.isVolatile(rule)) {
      throw new IllegalArgumentException("it is volatile");
    }
    Expr value = known.folder().fold(Coercion.cast(rule, call.type()));
    if (!exact || !addsErrors(value, call)) {
      return Optional.of(new Rule(value, exact));
    }
    // A Java body wraps around where SQL raises an error. Such a rule may prune, but never run.
    if (kind != Kind.BOOLEAN) {
      log.declined(
          call,
          Hooks.Kind.IMPLIES,
          Outcome.NONE,
          "the call stays, because its rule could raise an error that it would not");
    }
    return Optional.of(new Rule(value, false));
  }

  /// Whether a built-in of the rule can fail that the call would not have run anyway.
  private static boolean addsErrors(Expr rule, Expr.Call call) {
    if (call.args().contains(rule)) {
      return false;
    }
    return (rule instanceof Expr.Call part
            && !Exprs.isPluginCall(part)
            && part.function().canFail(part))
        || rule.args().stream().anyMatch(part -> addsErrors(part, call));
  }

  private static boolean isTooLarge(Expr expr) {
    int[] nodes = {0};
    return Exprs.contains(expr, _ -> ++nodes[0] > LARGEST_RULE);
  }
}
