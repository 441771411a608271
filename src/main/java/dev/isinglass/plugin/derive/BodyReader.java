package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.ArgumentView;
import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Existing;
import dev.isinglass.plugin.derive.Symbol.Marker;
import dev.isinglass.plugin.derive.Symbol.Sequence;
import dev.isinglass.sdk.BatchBody;
import dev.isinglass.sdk.Interval;
import dev.isinglass.sdk.ScalarFunction;
import dev.isinglass.sdk.SqlType;
import dev.isinglass.sdk.WrittenBody;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// Calls a function's body on a row of symbols, as the SDK calls it on a real one.
final class BodyReader {
  private final SymbolicRun run;
  private final Terms terms;
  private final ScalarFunction function;
  private final int count;
  private final SymbolicObjects objects;
  private final SymbolicRow row;
  private final SymbolicCalls calls;
  private final Branch branch;

  /// @param count the number of arguments in the call
  BodyReader(SymbolicRun run, ScalarFunction function, int count) {
    this.run = run;
    this.function = function;
    this.count = count;
    terms = run.terms();
    objects = new SymbolicObjects(run);
    row = new SymbolicRow(terms, objects, function, count);
    calls = new SymbolicCalls(run, objects, new LibraryCalls(run, objects, row));
    branch = new Branch(run);
  }

  /// @throws Underivable if the body cannot be followed
  BodyFormula read() {
    try {
      Symbol result = callBody(function.writtenBody());
      Term isNull = objects.same(result, Marker.NULL);
      Term value = branch.number(branch.overChoices(result, this::numberOf));
      return new BodyFormula(
          function,
          value,
          isNull,
          run.throwing(),
          IntStream.range(0, count).mapToObj(row::value).toList(),
          IntStream.range(0, count).mapToObj(row::nullness).toList(),
          run.arrays());
    } catch (Branch.DeadEnd _) {
      throw new Underivable("always throws");
    }
  }

  /// The result in its box, or null.
  private Symbol callBody(WrittenBody body) {
    Symbol code = new Existing(body.code());
    return switch (body.form()) {
      case NUMBERS -> boxed(call(body.type(), code, each(row::value)));
      case ARRAY -> {
        Symbol array = objects.arrayOf(branch, double[].class, count, row::value);
        yield boxed(call(body.type(), code, List.of(array)));
      }
      case ROW -> call(body.type(), code, List.of(new Sequence(each(row::boxed))));
      case BATCH -> callBatch(code);
      case PREPARED -> callBatch(call(body.type(), code, List.of(Marker.CONSTANTS)));
    };
  }

  private Symbol callBatch(Symbol body) {
    row.clearResult(branch);
    Symbol views = new Sequence(each(ArgumentView::new));
    call(BatchBody.class, body, List.of(views, Marker.WRITER, terms.whole(0), terms.whole(1)));
    return row.result(branch);
  }

  /// Calls the one abstract method of an interface.
  private Symbol call(Class<?> type, Symbol receiver, List<Symbol> arguments) {
    Method method =
        Arrays.stream(type.getMethods())
            .filter(each -> Modifier.isAbstract(each.getModifiers()))
            .findFirst()
            .orElseThrow();
    MethodType signature =
        MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    List<Symbol> all = new ArrayList<>(arguments);
    all.addFirst(receiver);
    return calls.invoke(
        branch,
        new MethodReference(
            Dispatch.VIRTUAL, type, method.getName(), signature.describeConstable().orElseThrow()),
        all);
  }

  private Symbol boxed(Symbol number) {
    return new Boxed(function.returnType().javaClass(), branch.number(number));
  }

  /// The result as the engine stores it. Under NULL there is no number.
  private Symbol numberOf(Branch part, Symbol result) {
    SqlType type = function.returnType();
    if (result == Marker.NOTHING) {
      throw part.thrown();
    }
    if (result == Marker.NULL) {
      Term zero = type.isFloat() ? terms.real(0) : terms.whole(0);
      return terms.tagged(TermOperation.BELOW, TermOperation.STRICTLY, zero, zero);
    }
    if (!(result instanceof Boxed(Class<?> box, Term value))
        || !(box == type.javaClass() || (type.isNumeric() && widens(box, type)))) {
      throw new Underivable(
          "gives a " + SymbolicObjects.typeOf(result).getSimpleName() + " for " + type);
    }
    JavaArithmetic arithmetic = new JavaArithmetic(terms);
    if (type.isInteger()) {
      Interval fits = Interval.all(type);
      return type == SqlType.BIGINT
          ? part.refine(value)
          : arithmetic.requireBetween(part, part.refine(value), fits.lowLong(), fits.highLong());
    }
    return type.isFloat() ? arithmetic.convert(part.refine(value), TypeKind.DOUBLE) : value;
  }

  /// The other boxes that the SDK takes from a body over rows.
  private boolean widens(Class<?> box, SqlType type) {
    return function.writtenBody().form() == WrittenBody.Form.ROW
        && (List.of(Long.class, Integer.class, Short.class, Byte.class).contains(box)
            || (box == Float.class && type.isFloat()));
  }

  private List<Symbol> each(IntFunction<Symbol> argument) {
    return IntStream.range(0, count).mapToObj(argument).toList();
  }
}
