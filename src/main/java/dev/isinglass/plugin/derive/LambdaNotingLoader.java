package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.Symbol.Closure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipFile;

/// Loads one jar, and knows which method each of its lambdas runs. A lambda's class has no bytes to
/// read, so the jar's classes are made to link their lambdas through [LambdaSites].
public class LambdaNotingLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;
  private final boolean noting;
  private final Map<Class<?>, Closure.Site> sites = new ConcurrentHashMap<>();

  /// @param noting if false, every class is loaded as it is, and no lambda is known
  protected LambdaNotingLoader(String name, Path file, ClassLoader parent, boolean noting)
      throws IOException {
    super(name, new URL[] {file.toUri().toURL()}, parent);
    this.noting = noting;
    jar = new JarFile(file.toFile(), true, ZipFile.OPEN_READ, JarFile.runtimeVersion());
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (name.equals(LambdaSites.class.getName())) {
      return LambdaSites.class;
    }
    Optional<byte[]> redirected =
        noting ? bytesOf(name).flatMap(LambdaSites::redirect) : Optional.empty();
    if (redirected.isEmpty()) {
      return super.findClass(name);
    }
    URL location = getURLs()[0];
    definePackageOf(name, location);
    byte[] bytes = redirected.get();
    CodeSource source = new CodeSource(location, entryOf(name).getCodeSigners());
    return defineClass(name, bytes, 0, bytes.length, source);
  }

  @Override
  public void close() throws IOException {
    try (jar) {
      super.close();
    }
  }

  /// A class file as the jar has it.
  Optional<byte[]> bytesOf(String className) {
    try {
      JarEntry entry = entryOf(className);
      if (entry == null) {
        return Optional.empty();
      }
      try (InputStream in = jar.getInputStream(entry)) {
        return Optional.of(in.readAllBytes());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (IllegalStateException closed) {
      return Optional.empty();
    }
  }

  void note(Class<?> lambda, Closure.Site site) {
    sites.put(lambda, site);
  }

  Optional<Closure.Site> siteOf(Class<?> lambda) {
    return Optional.ofNullable(sites.get(lambda));
  }

  private JarEntry entryOf(String className) {
    return jar.getJarEntry(className.replace('.', '/') + ".class");
  }

  /// With the manifest's versions and seal, as for the classes that are loaded unchanged.
  private void definePackageOf(String className, URL location) throws ClassNotFoundException {
    String name = className.substring(0, Math.max(0, className.lastIndexOf('.')));
    try {
      Manifest manifest = jar.getManifest();
      if (manifest != null && !name.isEmpty() && getDefinedPackage(name) == null) {
        definePackage(name, manifest, location);
      }
    } catch (IllegalArgumentException _) {
      // Another thread has just defined it.
    } catch (IOException failure) {
      throw new ClassNotFoundException(className, failure);
    }
  }
}
