package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.ArgumentView;
import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Created;
import dev.isinglass.plugin.derive.Symbol.Existing;
import dev.isinglass.plugin.derive.Symbol.Marker;
import dev.isinglass.plugin.derive.Symbol.OptionalOf;
import dev.isinglass.plugin.derive.Symbol.Sequence;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The methods of the JDK whose effect is known. Any other ends the run, with its name.
final class LibraryCalls {
  private static final Set<Class<?>> NUMERIC =
      Set.of(Math.class, StrictMath.class, Double.class, Float.class, Long.class, Integer.class);

  /// The classes of `List.of`.
  private static final Set<Class<?>> UNCHANGING_LISTS =
      Set.of(List.of().getClass(), List.of(1).getClass());

  /// The fields of an iterator.
  private enum Iteration {
    LIST,
    POSITION
  }

  private final SymbolicRun run;
  private final Terms terms;
  private final JavaArithmetic arithmetic;
  private final NumberCalls numbers;
  private final SymbolicObjects objects;
  private final SymbolicRow row;

  LibraryCalls(SymbolicRun run, SymbolicObjects objects, SymbolicRow row) {
    this.run = run;
    this.objects = objects;
    this.row = row;
    terms = run.terms();
    arithmetic = new JavaArithmetic(terms);
    numbers = new NumberCalls(terms);
  }

  /// @param arguments the receiver first, if there is one; it is one object, and not null
  Symbol call(Branch branch, MethodReference method, List<Symbol> arguments) {
    Symbol result =
        method.dispatch() == Dispatch.STATIC
            ? ofClass(branch, method, arguments)
            : ofObject(
                branch, method, arguments.getFirst(), arguments.subList(1, arguments.size()));
    if (result == null) {
      throw new Underivable("calls " + method);
    }
    return result;
  }

  private @Nullable Symbol ofClass(Branch branch, MethodReference method, List<Symbol> arguments) {
    Class<?> owner = method.owner();
    if (owner == Objects.class && method.name().equals("requireNonNull")) {
      return branch.dereference(arguments.getFirst(), (_, object) -> object);
    }
    if (arguments.isEmpty()
        || !method.descriptor().parameterList().stream().allMatch(ClassDesc::isPrimitive)) {
      return null;
    }
    List<Term> operands = arguments.stream().map(branch::number).toList();
    if (SymbolicObjects.isBox(owner) && method.name().equals("valueOf")) {
      return new Boxed(owner, operands.getFirst());
    }
    if (!NUMERIC.contains(owner) || !method.descriptor().returnType().isPrimitive()) {
      return null;
    }
    return operands.stream().allMatch(Term::isConstant)
        ? fold(branch, method, operands)
        : numbers.call(branch, method, operands).orElse(null);
  }

  /// Asks the very method that the body would.
  private Symbol fold(Branch branch, MethodReference method, List<Term> constants) {
    MethodType type =
        MethodType.fromMethodDescriptorString(method.descriptor().descriptorString(), null);
    List<Object> values = new ArrayList<>();
    List<Class<?>> wide = new ArrayList<>();
    for (Term constant : constants) {
      values.add(constant.isReal() ? (Object) constant.realValue() : (Object) constant.tag());
      wide.add(constant.isReal() ? double.class : long.class);
    }
    try {
      Object result =
          MethodHandles.explicitCastArguments(
                  MethodHandles.publicLookup().findStatic(method.owner(), method.name(), type),
                  MethodType.methodType(type.returnType(), wide))
              .invokeWithArguments(values);
      return objects.symbolOf(result, type.returnType());
    } catch (ArithmeticException | IllegalArgumentException refused) {
      throw branch.thrown();
    } catch (Throwable missing) {
      throw new Underivable("calls " + method);
    }
  }

  private @Nullable Symbol ofObject(
      Branch branch, MethodReference method, Symbol receiver, List<Symbol> arguments) {
    String name = method.name();
    if (name.equals("<init>")) {
      boolean empty = method.owner() == Object.class || method.owner() == Record.class;
      return empty ? Marker.NOTHING : null;
    }
    if (name.equals("clone") && SymbolicObjects.typeOf(receiver).isArray()) {
      return objects.copyOfArray(branch, receiver);
    }
    return switch (receiver) {
      case Boxed box when arguments.isEmpty() -> ofBox(branch, method, branch.refine(box.value()));
      case Sequence list -> ofList(branch, name, list, arguments);
      case Existing(List<?> list) when UNCHANGING_LISTS.contains(list.getClass()) -> {
        run.spend(list.size() / 16);
        List<Symbol> elements =
            list.stream().map(element -> objects.symbolOf(element, Object.class)).toList();
        yield ofList(branch, name, new Sequence(elements), arguments);
      }
      case Existing(Enum<?> constant) when name.equals("ordinal") -> ordinal(constant);
      case Created iterator when iterator.type() == Iterator.class ->
          ofIterator(branch, name, iterator);
      case OptionalOf(Symbol value) -> ofOptional(branch, name, value, arguments);
      case ArgumentView(int position) -> row.read(branch, name, position, arguments);
      case Marker.WRITER -> row.write(branch, name, arguments);
      case Marker.CONSTANTS -> row.constant(branch, name, arguments);
      default -> null;
    };
  }

  @SuppressWarnings("EnumOrdinal") // It is the body that asks, as every switch on an enum does.
  private Term ordinal(Enum<?> constant) {
    return terms.whole(constant.ordinal());
  }

  private @Nullable Symbol ofBox(Branch branch, MethodReference method, Term value) {
    if (method.name().endsWith("Value")) {
      return arithmetic.convert(value, TypeKind.from(method.descriptor().returnType()));
    }
    return method.name().equals("isNaN") || method.name().equals("isInfinite")
        ? numbers.call(branch, method, List.of(value)).orElse(null)
        : null;
  }

  private @Nullable Symbol ofList(
      Branch branch, String name, Sequence list, List<Symbol> arguments) {
    List<Symbol> elements = list.elements();
    return switch (name) {
      case "size" -> terms.whole(elements.size());
      case "isEmpty" -> terms.truth(elements.isEmpty());
      case "get" -> element(branch, list, branch.number(arguments.getFirst()));
      case "getFirst" -> element(branch, list, terms.whole(0));
      case "getLast" -> element(branch, list, terms.whole(elements.size() - 1L));
      case "iterator" -> {
        Created iterator = run.create(Iterator.class, 0);
        branch.write(iterator, Iteration.LIST, list);
        branch.write(iterator, Iteration.POSITION, terms.whole(0));
        yield iterator;
      }
      default -> null;
    };
  }

  private @Nullable Symbol ofIterator(Branch branch, String name, Created iterator) {
    Sequence list = (Sequence) branch.read(iterator, Iteration.LIST);
    Term position = branch.number(branch.read(iterator, Iteration.POSITION));
    return switch (name) {
      case "hasNext" -> terms.of(TermOperation.LESS, position, terms.whole(list.elements().size()));
      case "next" -> {
        branch.write(
            iterator, Iteration.POSITION, terms.of(TermOperation.ADD, position, terms.whole(1)));
        yield element(branch, list, position);
      }
      default -> null;
    };
  }

  private Symbol element(Branch branch, Sequence list, Term index) {
    return objects.lookUp(branch, index, list.elements().size(), list.elements()::get);
  }

  private @Nullable Symbol ofOptional(
      Branch branch, String name, Symbol value, List<Symbol> arguments) {
    return switch (name) {
      case "isEmpty" -> objects.same(value, Marker.NULL);
      case "isPresent" -> terms.not(objects.same(value, Marker.NULL));
      case "get", "orElseThrow" -> branch.dereference(value, (_, object) -> object);
      case "orElse" ->
          branch.overChoices(
              value, (_, object) -> object == Marker.NULL ? arguments.getFirst() : object);
      default -> null;
    };
  }
}
