package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.Closure;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Finds the classes, fields and methods that a plugin's bytecode names, as the JVM would. One
/// thread uses it at a time.
final class PluginCode {
  private record Lookup(MethodReference method, Class<?> from) {}

  private final LambdaNotingLoader loader;
  private final Map<ClassDesc, Class<?>> types = new HashMap<>();
  private final Map<Class<?>, ClassModel> models = new HashMap<>();
  private final Map<Lookup, Optional<MethodCode>> methods = new HashMap<>();

  PluginCode(LambdaNotingLoader loader) {
    this.loader = loader;
  }

  /// Whether the class has bytes in the plugin's jar.
  boolean owns(Class<?> type) {
    return loader.equals(type.getClassLoader()) && !type.isArray() && !type.isHidden();
  }

  Class<?> type(ClassDesc name) {
    return types.computeIfAbsent(
        name,
        _ ->
            MethodType.fromMethodDescriptorString("()" + name.descriptorString(), loader)
                .returnType());
  }

  static Field field(Class<?> owner, String name) {
    return findField(owner, name)
        .orElseThrow(() -> new Underivable("uses the missing field " + name));
  }

  /// The code that a call runs, unless it is not the plugin's.
  ///
  /// @param from the receiver's class for a virtual call, else the one that the call names
  Optional<MethodCode> find(MethodReference method, Class<?> from) {
    return methods.computeIfAbsent(new Lookup(method, from), _ -> resolve(method, from));
  }

  Optional<Closure.Site> siteOf(Class<?> lambda) {
    return loader.siteOf(lambda);
  }

  Closure.Site siteOf(InvokeDynamicInstruction instruction) {
    String factory = instruction.bootstrapMethod().owner().displayName();
    if (!factory.equals("LambdaMetafactory")) {
      throw new Underivable(
          switch (factory) {
            case "StringConcatFactory" -> "joins strings";
            case "SwitchBootstraps" -> "switches on a pattern";
            default -> "calls " + factory + "." + instruction.name().stringValue();
          });
    }
    DirectMethodHandleDesc target = (DirectMethodHandleDesc) instruction.bootstrapArgs().get(1);
    return new Closure.Site(
        type(instruction.typeSymbol().returnType()),
        instruction.name().stringValue(),
        (MethodTypeDesc) instruction.bootstrapArgs().getFirst(),
        new MethodReference(
            Dispatch.ofHandle(target.refKind()),
            type(target.owner()),
            target.methodName(),
            MethodTypeDesc.ofDescriptor(target.lookupDescriptor())));
  }

  private Optional<MethodCode> resolve(MethodReference method, Class<?> from) {
    Optional<MethodModel> named = declared(method.owner(), method);
    if (named.isPresent() && named.get().flags().has(AccessFlag.PRIVATE)) {
      return Optional.of(codeOf(method.owner(), named.get()));
    }
    for (Class<?> type = from; type != null && owns(type); type = type.getSuperclass()) {
      Optional<MethodModel> found = declared(type, method);
      if (found.isPresent()) {
        if (method.dispatch() == Dispatch.VIRTUAL) {
          requireOverride(method, type, found.get());
        }
        return Optional.of(codeOf(type, found.get()));
      }
    }
    // What is left is an interface's default method, or the JDK's.
    List<Method> inherited =
        !owns(from)
            ? List.of()
            : Arrays.stream(from.getMethods()).filter(each -> matches(each, method)).toList();
    if (inherited.size() != 1) {
      return Optional.empty();
    }
    Class<?> home = inherited.getFirst().getDeclaringClass();
    return declared(home, method).map(found -> codeOf(home, found));
  }

  /// A method of the same name in another package may not override one of package access.
  private void requireOverride(MethodReference method, Class<?> type, MethodModel found) {
    boolean doubtful =
        found.flags().has(AccessFlag.PRIVATE) || found.flags().has(AccessFlag.STATIC);
    for (Class<?> above = method.owner(); above != null; above = above.getSuperclass()) {
      doubtful |=
          !above.getPackageName().equals(type.getPackageName())
              && declared(above, method)
                  .map(MethodModel::flags)
                  .filter(
                      flags -> !flags.has(AccessFlag.PUBLIC) && !flags.has(AccessFlag.PROTECTED))
                  .isPresent();
    }
    if (doubtful) {
      throw new Underivable("calls " + method + ", which another package hides");
    }
  }

  private static boolean matches(Method candidate, MethodReference method) {
    return candidate.getName().equals(method.name())
        && MethodType.methodType(candidate.getReturnType(), candidate.getParameterTypes())
            .descriptorString()
            .equals(method.descriptor().descriptorString());
  }

  private Optional<MethodModel> declared(Class<?> type, MethodReference method) {
    if (!owns(type)) {
      return Optional.empty();
    }
    return models.computeIfAbsent(type, this::parse).methods().stream()
        .filter(each -> each.methodName().equalsString(method.name()))
        .filter(each -> each.methodTypeSymbol().equals(method.descriptor()))
        .findFirst();
  }

  private ClassModel parse(Class<?> type) {
    try {
      // A class that cannot start fails every call, which its methods do not show.
      Class.forName(type.getName(), true, loader);
    } catch (ClassNotFoundException unnamed) {
      throw new Underivable("uses the generated class " + type.getName());
    }
    return ClassFile.of()
        .parse(
            loader
                .bytesOf(type.getName())
                .orElseThrow(() -> new Underivable("uses the generated class " + type.getName())));
  }

  private static MethodCode codeOf(Class<?> type, MethodModel method) {
    String name = type.getName() + "." + method.methodName().stringValue();
    return new MethodCode(
        name,
        method
            .findAttribute(Attributes.code())
            .orElseThrow(() -> new Underivable("calls " + name + ", which has no bytecode")));
  }

  private static Optional<Field> findField(Class<?> owner, String name) {
    List<Class<?>> above = new ArrayList<>(List.of(owner.getInterfaces()));
    if (owner.getSuperclass() != null) {
      above.add(owner.getSuperclass());
    }
    return Arrays.stream(owner.getDeclaredFields())
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .or(() -> above.stream().flatMap(type -> findField(type, name).stream()).findFirst());
  }
}
