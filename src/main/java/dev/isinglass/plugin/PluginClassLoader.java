package dev.isinglass.plugin;

import dev.isinglass.plugin.derive.LambdaNotingLoader;
import dev.isinglass.sdk.Plugin;
import java.io.IOException;
import java.nio.file.Path;

/// Sees the JDK, the server's SDK and one jar. It keeps libraries apart; it is no sandbox.
final class PluginClassLoader extends LambdaNotingLoader {
  private static final String SDK_PREFIX = Plugin.class.getPackageName() + ".";

  static {
    registerAsParallelCapable();
  }

  /// @param deriving whether hooks will be derived from the jar's code
  PluginClassLoader(Path jar, boolean deriving) throws IOException {
    super("plugin", jar, ClassLoader.getPlatformClassLoader(), deriving);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    // A copy of the SDK in the jar is ignored: its classes would not be the server's.
    return name.startsWith(SDK_PREFIX)
        ? Class.forName(name, false, Plugin.class.getClassLoader())
        : super.loadClass(name, resolve);
  }
}
