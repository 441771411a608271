package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Kind;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.expr.Declaration;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginCalls;
import dev.isinglass.expr.aggregate.PositionFunction;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.catalog.Clocks;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.expr.catalog.Shorthands;
import dev.isinglass.expr.text.TextFunctions;
import dev.isinglass.expr.time.TimeFunctions;
import dev.isinglass.expr.time.TimeShorthands;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Slot;
import dev.isinglass.sql.scope.Supplement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Binds a call by name: to a built-in function, an aggregate, a window function, a plugin's
/// function or a SQL body. There is no other place that a name can lead to.
public final class CallBinder {
  /// Functions that are rewritten here, and are not in the [FunctionCatalog] under that name.
  static final List<Declaration> SPECIAL =
      List.of(
          new Declaration("age([later,] earlier)", "The calendar distance; only inside EXTRACT."),
          new Declaration("cast(a AS type)", "The value in another type."),
          new Declaration("try_cast(a AS type)", "NULL where CAST fails."),
          new Declaration("extract(field FROM time)", "A part of a time."),
          new Declaration("position(sought IN text)", "The first position, or 0."),
          new Declaration("date(a)", "The value as a date."),
          new Declaration("typeof|pg_typeof(a)", "The name of the value's type."));

  private CallBinder() {}

  public static Expr bind(Block block, Syntax.Call call) {
    Environment environment = block.environment;
    String name = call.name();
    if (!isKnown(environment.analysis().functions(), name)) {
      return supplied(block, call);
    }
    if (isUsers(environment.analysis().functions(), name) && call.hasOnlyArguments()) {
      return counted(block, users(block, name, block.bindAll(call.args())));
    }
    if (call.window() != null) {
      return WindowBinder.bind(block, call, call.window());
    }
    if (PositionFunction.find(name).isPresent() || call.nulls() != null) {
      throw environment.invalid(call, "This call of " + name + " needs an OVER clause");
    }
    if (AggregateBinder.isAggregate(name)) {
      return AggregateBinder.bind(block, call);
    }
    if (call.hasAggregateClauses()) {
      throw environment.invalid(call, "Only an aggregate takes DISTINCT, ORDER BY or FILTER");
    }
    if (TableFunctions.LISTS.containsKey(name)) {
      return unnest(block, call, () -> TableFunctions.list(block, call));
    }
    if (Clocks.NAMES.contains(name)) {
      arguments(block, call, 0);
      return environment.analysis().clock(name);
    }
    return switch (name) {
      case "extract", "date_part" -> extract(block, call);
      case "position" -> Calls.of(TextFunctions.STRPOS, arguments(block, call, 2).reversed());
      case "date" -> Calls.cast(arguments(block, call, 1).getFirst(), DataType.DATE);
      case "typeof", "pg_typeof" ->
          Exprs.text(arguments(block, call, 1).getFirst().type().toString());
      case "try" -> Calls.attempt(() -> arguments(block, call, 1));
      case "grouping" -> AggregateBinder.grouping(block, call);
      case "unnest" -> unnest(block, call, () -> arguments(block, call, 1).getFirst());
      case "make_interval" -> named(name, intervalParts(block, call));
      case "age" ->
          throw new IsinglassException(
              ErrorCode.UNSUPPORTED,
              "No interval holds both months and days, so age works only inside EXTRACT, as in"
                  + " EXTRACT(year FROM age(a, b)); a - b gives days and hours");
      default -> counted(block, named(name, block.bindAll(call.args())));
    };
  }

  private static Expr extract(Block block, Syntax.Call call) {
    if (call.args().size() == 2
        && call.args().getLast() instanceof Syntax.Call age
        && age.name().equals("age")
        && age.hasOnlyArguments()) {
      List<Expr> args = block.bindAll(age.args());
      if (args.size() == 1) {
        args.addFirst(block.environment.analysis().clock("current_date"));
      }
      args.addFirst(block.bind(call.args().getFirst()));
      return Calls.of(TimeFunctions.AGE_PART, args);
    }
    return Calls.of(TimeFunctions.EXTRACT, arguments(block, call, 2));
  }

  /// Whether a function of this name gives a value, or through the [Supplement] perhaps rows.
  public static boolean isScalar(Environment environment, String name) {
    return (isKnown(environment.analysis().functions(), name) && !AggregateBinder.isAggregate(name))
        || environment.supplement().function(name).isPresent();
  }

  private static Expr supplied(Block block, Syntax.Call call) {
    Environment environment = block.environment;
    Supplement.Routine routine =
        environment
            .supplement()
            .function(call.name())
            .orElseThrow(() -> unknown(environment, call));
    if (!call.hasOnlyArguments()) {
      throw environment.invalid(call, call.name() + " takes only its arguments");
    }
    Supplier<Expr> value = () -> Calls.checked(routine.call().apply(block.bindAll(call.args())));
    return routine.givesRows() ? unnest(block, call, value) : value.get();
  }

  private static Expr counted(Block block, Expr bound) {
    if (Exprs.isVolatile(bound.withArgs(List.of()))) {
      block.environment.expansion().countVolatileCall();
    }
    return bound;
  }

  /// The arguments by position, where those that are neither given so nor named are 0.
  private static List<Expr> intervalParts(Block block, Syntax.Call call) {
    List<String> names = TimeShorthands.INTERVAL_PARTS;
    Map<Integer, Expr> given = new HashMap<>();
    for (Syntax arg : call.args()) {
      Syntax.Operation named = arg.is("=>") ? (Syntax.Operation) arg : null;
      int index =
          named == null
              ? given.size()
              : names.indexOf(((Syntax.Name) named.operand(0)).text().toLowerCase(Locale.ROOT));
      if (index < 0 || index >= names.size() || given.containsKey(index)) {
        throw block.environment.invalid(
            arg, "make_interval takes each of these at most once: " + String.join(", ", names));
      }
      given.put(index, block.bind(named == null ? arg : named.operand(1)));
    }
    return IntStream.range(0, names.size())
        .mapToObj(index -> given.getOrDefault(index, Exprs.number(0)))
        .toList();
  }

  private static Expr named(String name, List<Expr> args) {

    if (name.equals("substr") && args.size() == 2 && args.getLast().type().kind() == Kind.VARCHAR) {
      // Only `substring` takes a pattern.
      return Calls.of(
          TextFunctions.SUBSTRING, args.getFirst(), Calls.cast(args.getLast(), DataType.BIGINT));
    }
    return Shorthands.expand(name, args)
        .orElseGet(() -> Calls.of(FunctionCatalog.function(name).orElseThrow(), args));
  }

  /// A user's function wins over a built-in that is not among the [ReservedNames].
  private static boolean isUsers(Functions functions, String name) {
    return functions.sqlBodied(name).isPresent() || !functions.lookup(name).isEmpty();
  }

  private static Expr users(Block block, String name, List<Expr> args) {
    Analysis analysis = block.environment.analysis();
    return analysis
        .functions()
        .sqlBodied(name)
        .map(function -> new SqlBodies(analysis).inline(block, function, args))
        .orElseGet(
            () -> Calls.checked(PluginCalls.resolve(analysis.functions().lookup(name), args)));
  }

  private static Expr unnest(Block block, Syntax.Call call, Supplier<Expr> argument) {
    if (block.clause() != Clause.SELECT) {
      throw block.environment.invalid(
          call, call.name() + " cannot be used in " + block.clause().description);
    }
    Expr list = block.within(Clause.UNNEST, argument);
    if (list.type().kind() != Kind.LIST) {
      throw block.environment.invalid(
          call, "In a select list unnest needs a list, not " + list.type());
    }
    return block.column(new Slot.Element(list), list.type().child(0));
  }

  private static List<Expr> arguments(Block block, Syntax.Call call, int count) {
    if (call.args().size() != count) {
      throw block.environment.invalid(
          call, call.name() + " takes " + count + " arguments, not " + call.args().size());
    }
    return block.bindAll(call.args());
  }

  private static boolean isKnown(Functions functions, String name) {
    return BuiltInFunctions.CALLABLE.contains(name) || isUsers(functions, name);
  }

  private static IsinglassException unknown(Environment environment, Syntax.Call call) {
    String name = call.name();
    if (TableFunctions.FORMATS.containsKey(name)) {
      return environment.invalid(call, name + " gives a table, so it belongs in FROM");
    }

    Functions functions = environment.analysis().functions();
    Set<String> known = new HashSet<>(BuiltInFunctions.CALLABLE);
    functions.installed().forEach(function -> known.add(function.name()));
    functions.sqlBodied().forEach(function -> known.add(function.name()));
    return environment.invalid(
        call, "Unknown function " + name + Suggestions.didYouMean(name, known));
  }
}
