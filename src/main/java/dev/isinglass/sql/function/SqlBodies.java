package dev.isinglass.sql.function;

import dev.isinglass.column.DataType;
import dev.isinglass.column.Field;
import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Coercion;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Expr.Variable;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.PluginCalls;
import dev.isinglass.expr.TypeName;
import dev.isinglass.expr.catalog.Calls;
import dev.isinglass.expr.logic.References;
import dev.isinglass.hooks.UserFunctions;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.parser.Parser;
import dev.isinglass.sql.parser.Syntax;
import dev.isinglass.sql.parser.TypeParser;
import dev.isinglass.sql.scope.Analysis;
import dev.isinglass.sql.scope.Block;
import dev.isinglass.sql.scope.Block.Clause;
import dev.isinglass.sql.scope.CompiledBodies.Compiled;
import dev.isinglass.sql.scope.Environment;
import dev.isinglass.sql.scope.Scope;
import dev.isinglass.sql.scope.Slot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/// Inlines SQL-bodied functions. A body is parsed and typed on its own, over its arguments alone,
/// and the caller's expressions are then put in the tree: no text is ever spliced.
public record SqlBodies(Analysis analysis) {

  Expr inline(Block block, SqlBodiedFunction function, List<Expr> args) {
    Compiled template = compileForCall(function);
    List<DataType> parameters = template.parameters();
    if (args.size() != parameters.size()
        || !IntStream.range(0, args.size())
            .allMatch(i -> PluginCalls.accepts(parameters.get(i), args.get(i)))) {
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "%s takes %s, not %s"
              .formatted(function.name(), parameters, args.stream().map(Expr::type).toList()));
    }
    int[] uses = new int[args.size() + template.shared().size()];
    template.shared().forEach(part -> countUses(part, uses));
    countUses(template.body(), uses);
    List<Expr> values = new ArrayList<>();
    for (int i = 0; i < uses.length; i++) {
      Expr value =
          i < args.size()
              ? Calls.cast(args.get(i), parameters.get(i))
              : Exprs.inline(template.shared().get(i - args.size()), values);
      values.add(block.share(value, uses[i]));
    }
    if (Exprs.isVolatile(template.body()) || !template.shared().isEmpty()) {
      analysis.expansion().countVolatileCall();
    }
    return Exprs.inline(template.body(), values);
  }

  /// Empty if the body reads a volatile value twice, which one expression cannot say.
  public Optional<UserFunctions.Body> body(SqlBodiedFunction function) {
    return Optional.of(compile(function))
        .filter(compiled -> compiled.shared().isEmpty())
        .map(compiled -> new UserFunctions.Body(compiled.parameters(), compiled.body()));
  }

  private Compiled compile(SqlBodiedFunction function) {
    return analysis.bodies().of(function.name(), () -> bind(function));
  }

  /// A position in the body would be taken for one in the caller's text.
  private Compiled compileForCall(SqlBodiedFunction function) {
    try {
      return compile(function);
    } catch (IsinglassException failure) {
      throw new IsinglassException(
          failure.code(), "In " + function.name() + ": " + failure.detail());
    }
  }

  private Compiled bind(SqlBodiedFunction function) {

    Parser.Parsed<Syntax> sql = Parser.expression(function.body(), analysis.limits());
    Environment environment = new Environment(analysis, sql.text());
    if (sql.parameters() > 0) {
      throw environment.invalid(
          sql.root(), "A body refers to its arguments by name, not with ? or $1");
    }
    Schema arguments =
        new Schema(
            function.arguments().stream()
                .map(each -> new Field(each.name(), type(each.type()).type()))
                .toList());
    List<Variable> variables = environment.workspace().newVariables(arguments.fields());
    Block block =
        new Block(
            environment, Scope.of(function.name(), arguments.names(), variables), Clause.BODY);
    Expr value = block.bind(sql.root());
    TypeName result = type(function.returnType());
    boolean numbers = value.type().kind().isNumeric() && result.type().kind().isNumeric();
    if (!numbers && !Coercion.accepts(result.type(), value)) {
      throw environment.invalid(
          sql.root(), "The body gives " + value.type() + ", not " + result.type());
    }
    UnaryOperator<Expr> positional =
        expr ->
            References.toColumns(
                Exprs.remap(expr, slot -> slot + variables.size()), variables::indexOf);
    List<Expr> shared =
        block.slots(Slot.Once.class).values().stream()
            .map(Slot.Once::value)
            .map(positional)
            .toList();
    return new Compiled(
        arguments.types(), shared, positional.apply(Calls.cast(value, result, false)));
  }

  private static TypeName type(String name) {
    try {
      return TypeParser.parse(name);
    } catch (IsinglassException failure) {
      throw new IsinglassException(
          ErrorCode.VALIDATION, "Bad type '" + name + "': " + failure.detail());
    }
  }

  private void countUses(Expr expr, int[] uses) {
    analysis.expansion().countNodes(1);
    if (expr instanceof Expr.Column column) {
      uses[column.index()]++;
    }
    for (Expr arg : expr.args()) {
      countUses(arg, uses);
    }
  }
}
