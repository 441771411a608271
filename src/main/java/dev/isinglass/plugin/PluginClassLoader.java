package dev.isinglass.plugin;

import dev.isinglass.sdk.Plugin;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/// Sees the JDK, the server's SDK and one jar. It keeps libraries apart; it is no sandbox.
final class PluginClassLoader extends URLClassLoader {
  private static final String SDK_PREFIX = Plugin.class.getPackageName() + ".";

  static {
    registerAsParallelCapable();
  }

  PluginClassLoader(Path jar) throws MalformedURLException {
    super("plugin", new URL[] {jar.toUri().toURL()}, ClassLoader.getPlatformClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // A copy of the SDK in the jar is ignored: its classes would not be the server's.
    return name.startsWith(SDK_PREFIX)
        ? Class.forName(name, false, Plugin.class.getClassLoader())
        : super.loadClass(name, resolve);
  }
}
