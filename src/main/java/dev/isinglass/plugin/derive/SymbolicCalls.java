package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Closure;
import dev.isinglass.plugin.derive.Symbol.Existing;
import dev.isinglass.plugin.derive.Symbol.Marker;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Calls: the plugin's own methods and lambdas are followed, and those of the JDK and the SDK go
/// to [LibraryCalls].
final class SymbolicCalls {
  private final SymbolicRun run;
  private final PluginCode code;
  private final JavaArithmetic arithmetic;
  private final SymbolicObjects objects;
  private final LibraryCalls library;

  SymbolicCalls(SymbolicRun run, SymbolicObjects objects, LibraryCalls library) {
    this.run = run;
    this.objects = objects;
    this.library = library;
    code = run.code();
    arithmetic = new JavaArithmetic(run.terms());
  }

  /// @param arguments the receiver first, if there is one
  Symbol invoke(Branch branch, MethodReference method, List<Symbol> arguments) {
    return switch (method.dispatch()) {
      case STATIC, SPECIAL -> enter(branch, method, method.owner(), arguments);
      case CONSTRUCTING -> {
        Symbol object = objects.newObject(branch, method.owner());
        enter(branch, method, method.owner(), joined(List.of(object), arguments));
        yield object;
      }
      case VIRTUAL ->
          branch.dereference(
              arguments.getFirst(),
              (part, receiver) ->
                  dispatch(part, method, receiver, arguments.subList(1, arguments.size())));
    };
  }

  private Symbol dispatch(
      Branch branch, MethodReference method, Symbol receiver, List<Symbol> arguments) {
    Symbol target = closureOf(receiver).orElse(receiver);
    if (target instanceof Closure closure
        && closure.site().name().equals(method.name())
        && closure.site().descriptor().equals(method.descriptor())) {
      return apply(branch, closure, arguments);
    }
    return enter(
        branch, method, SymbolicObjects.typeOf(target), joined(List.of(receiver), arguments));
  }

  private Symbol enter(
      Branch branch, MethodReference method, Class<?> from, List<Symbol> arguments) {
    Optional<MethodCode> found = code.find(method, from);
    if (found.isEmpty()) {
      return library.call(branch, method, arguments);
    }
    Branch entry = branch.withSlots(List.of());
    List<ClassDesc> types = typesOf(method, method.dispatch() != Dispatch.STATIC);
    for (int index = 0; index < types.size(); index++) {
      entry.push(TypeKind.from(types.get(index)), arguments.get(index));
    }
    while (entry.slots().size() < found.get().variables()) {
      entry.slots().add(Marker.NOTHING);
    }
    SymbolicInstructions instructions = new SymbolicInstructions(run, objects, this);
    return branch.resume(new BytecodeWalk(run, found.get(), instructions).from(entry));
  }

  /// A lambda that was made before the call, with the values that it captured.
  private Optional<Symbol> closureOf(Symbol receiver) {
    if (!(receiver instanceof Existing(Object lambda))) {
      return Optional.empty();
    }
    return code.siteOf(lambda.getClass())
        .map(
            site -> {
              List<Symbol> captured = new ArrayList<>();
              while (captured.size() < lambda.getClass().getDeclaredFields().length) {
                Field field = PluginCode.field(lambda.getClass(), "arg$" + (captured.size() + 1));
                captured.add(objects.finalField(lambda, field));
              }
              return new Closure(site, captured);
            });
  }

  private Symbol apply(Branch branch, Closure closure, List<Symbol> arguments) {
    Closure.Site site = closure.site();
    MethodReference target = site.target();
    Dispatch dispatch = target.dispatch();
    List<ClassDesc> wanted =
        typesOf(target, dispatch == Dispatch.VIRTUAL || dispatch == Dispatch.SPECIAL);
    List<Symbol> passed = new ArrayList<>(closure.captured());
    for (int index = 0; index < arguments.size(); index++) {
      ClassDesc given = site.descriptor().parameterType(index);
      passed.add(adapt(branch, arguments.get(index), given, wanted.get(passed.size())));
    }
    ClassDesc result =
        dispatch == Dispatch.CONSTRUCTING
            ? ConstantDescs.CD_Object
            : target.descriptor().returnType();
    // A chain of method references runs no instruction, and must still meet the limits.
    Symbol value = run.within(false, () -> invoke(branch, target, passed));
    return adapt(branch, value, result, site.descriptor().returnType());
  }

  /// Boxes, unboxes, widens or casts, as a method reference does.
  private Symbol adapt(Branch branch, Symbol value, ClassDesc from, ClassDesc to) {
    if (from.equals(to) || to.equals(ConstantDescs.CD_void)) {
      return value;
    }
    if (from.isPrimitive()) {
      return to.isPrimitive()
          ? arithmetic.convert(branch.number(value), TypeKind.from(to))
          : new Boxed(
              MethodType.methodType(code.type(from)).wrap().returnType(), branch.number(value));
    }
    if (!to.isPrimitive()) {
      objects.requireType(branch, value, code.type(to));
      return value;
    }
    Class<?> box = MethodType.methodType(code.type(to)).wrap().returnType();
    return branch.dereference(
        value,
        (_, object) -> {
          if (object instanceof Boxed(Class<?> type, Term number) && type.equals(box)) {
            return number;
          }
          throw new Underivable(
              "passes a "
                  + SymbolicObjects.typeOf(object).getSimpleName()
                  + " to a method reference that takes a "
                  + to.displayName());
        });
  }

  private static List<ClassDesc> typesOf(MethodReference method, boolean receiver) {
    List<ClassDesc> parameters = method.descriptor().parameterList();
    return receiver
        ? joined(List.of(method.owner().describeConstable().orElseThrow()), parameters)
        : parameters;
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}
