package dev.isinglass.hooks;

import dev.isinglass.column.DataType;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.ConstantFolder;
import dev.isinglass.expr.DeclaredCallee;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginCalls;
import dev.isinglass.expr.PluginFunction;
import dev.isinglass.expr.catalog.FunctionCatalog;
import dev.isinglass.plugin.Functions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/// Builds and recognises calls by name, for all three kinds of function.
public record KnownFunctions(Functions functions, UserFunctions users, ConstantFolder folder) {
  boolean knows(String name) {
    return !functions.lookup(name).isEmpty()
        || functions.sqlBodied(name).isPresent()
        || FunctionCatalog.function(name).isPresent();
  }

  /// The coerced call; a SQL-bodied function is inlined.
  ///
  /// @throws IllegalArgumentException or `VALIDATION`, if there is no such function for such
  ///     arguments
  Expr call(String name, List<Expr> args) {
    Optional<DeclaredCallee> builtin = FunctionCatalog.function(name);
    if (builtin.isPresent()) {
      return builtin.get().call(args);
    }
    if (!functions.lookup(name).isEmpty()) {
      return PluginCalls.resolve(functions.lookup(name), args);
    }
    return body(name)
        .flatMap(body -> inline(body, args))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no function " + name + args.stream().map(Expr::type).toList()));
  }

  /// The arguments, if the expression is a call of the function. A SQL-bodied function was inlined
  /// long ago, so it is recognised by its body.
  Optional<List<Expr>> argumentsOf(Expr expr, String name) {
    if ((expr instanceof Expr.Call(PluginFunction plugin, _, _)
            && functions.lookup(name).contains(plugin.installed()))
        || FunctionCatalog.function(name)
            .filter(builtin -> Exprs.isCall(expr, builtin))
            .isPresent()) {
      return Optional.of(expr.args());
    }
    return body(name)
        .flatMap(
            body -> {
              Map<Integer, Expr> found = new TreeMap<>();
              boolean matches =
                  match(folder.fold(body.value()), expr, found)
                      && found.size() == body.parameters().size();
              return matches ? Optional.of(List.copyOf(found.values())) : Optional.empty();
            });
  }

  private Optional<UserFunctions.Body> body(String name) {
    return functions.sqlBodied(name).flatMap(users::body);
  }

  private static boolean match(Expr pattern, Expr expr, Map<Integer, Expr> found) {
    if (pattern instanceof Expr.Column(int index, DataType type)) {
      return type.equals(expr.type()) && found.computeIfAbsent(index, _ -> expr).equals(expr);
    }
    List<Expr> parts = pattern.args();
    return parts.size() == expr.args().size()
        && pattern.withArgs(expr.args()).equals(expr)
        && IntStream.range(0, parts.size())
            .allMatch(index -> match(parts.get(index), expr.args().get(index), found));
  }

  private static Optional<Expr> inline(UserFunctions.Body body, List<Expr> args) {
    return coerce(args, body.parameters()).map(values -> Exprs.inline(body.value(), values));
  }

  private static Optional<List<Expr>> coerce(List<Expr> args, List<DataType> types) {
    if (args.size() != types.size()
        || !IntStream.range(0, args.size())
            .allMatch(index -> Coercion.accepts(types.get(index), args.get(index)))) {
      return Optional.empty();
    }
    return Optional.of(
        IntStream.range(0, args.size())
            .mapToObj(index -> Coercion.cast(args.get(index), types.get(index)))
            .toList());
  }
}
