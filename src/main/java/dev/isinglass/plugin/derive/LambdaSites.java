package dev.isinglass.plugin.derive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.Closure;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.invoke.CallSite;
import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.util.Optional;

/// Stands in for [LambdaMetafactory] in a plugin's classes. It links each lambda as the JDK does,
/// so a lambda costs what it did, and tells the class loader which method the lambda runs.
public final class LambdaSites {
  private static final String ORIGINAL = internalName(LambdaMetafactory.class);

  private LambdaSites() {}

  /// As [LambdaMetafactory#metafactory].
  public static CallSite metafactory(
      MethodHandles.Lookup caller,
      String name,
      MethodType factory,
      MethodType erased,
      MethodHandle target,
      MethodType exact)
      throws LambdaConversionException {
    CallSite site = LambdaMetafactory.metafactory(caller, name, factory, erased, target, exact);
    note(caller, site, name, erased, target);
    return site;
  }

  /// As [LambdaMetafactory#altMetafactory].
  public static CallSite altMetafactory(
      MethodHandles.Lookup caller, String name, MethodType factory, Object... arguments)
      throws LambdaConversionException {
    CallSite site = LambdaMetafactory.altMetafactory(caller, name, factory, arguments);
    note(caller, site, name, (MethodType) arguments[0], (MethodHandle) arguments[1]);
    return site;
  }

  /// The class file with this class's name in place of the JDK's, or empty if it needs no change.
  /// Nothing in a class file refers to an offset in its constant pool, so no other byte changes.
  static Optional<byte[]> redirect(byte[] classFile) {
    String bytes = new String(classFile, ISO_8859_1);
    String entry = poolEntry(ORIGINAL);
    int start = bytes.indexOf(entry);
    if (start < 0 || start != bytes.lastIndexOf(entry) || namesItInAString(classFile)) {
      return Optional.empty();
    }
    return Optional.of(
        bytes.replace(entry, poolEntry(internalName(LambdaSites.class))).getBytes(ISO_8859_1));
  }

  /// A library that writes bytecode does, and its string shares the entry.
  private static boolean namesItInAString(byte[] classFile) {
    try {
      for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
        if (entry instanceof StringEntry text && text.utf8().equalsString(ORIGINAL)) {
          return true;
        }
      }
      return false;
    } catch (IllegalArgumentException unreadable) {
      // Left as it is, the class gets the JVM's own message.
      return true;
    }
  }

  private static String poolEntry(String name) {
    return "" + (char) PoolEntry.TAG_UTF8 + (char) 0 + (char) name.length() + name;
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  private static void note(
      MethodHandles.Lookup caller,
      CallSite site,
      String name,
      MethodType erased,
      MethodHandle target) {
    if (caller.lookupClass().getClassLoader() instanceof LambdaNotingLoader loader) {
      MethodHandleInfo method = caller.revealDirect(target);
      MethodReference reference =
          new MethodReference(
              Dispatch.ofHandle(method.getReferenceKind()),
              method.getDeclaringClass(),
              method.getName(),
              method.getMethodType().describeConstable().orElseThrow());
      loader.note(
          classOfLambdas(site),
          new Closure.Site(
              site.type().returnType(), name, erased.describeConstable().orElseThrow(), reference));
    }
  }

  /// Makes one lambda, with zeros for what it captures. That runs none of the plugin's code.
  private static Class<?> classOfLambdas(CallSite site) {
    Object[] zeros =
        site.type().parameterList().stream()
            .map(type -> Array.get(Array.newInstance(type, 1), 0))
            .toArray();
    try {
      return site.getTarget().invokeWithArguments(zeros).getClass();
    } catch (Throwable failure) {
      throw new BootstrapMethodError(failure);
    }
  }
}
