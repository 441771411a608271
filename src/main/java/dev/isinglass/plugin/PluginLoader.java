package dev.isinglass.plugin;

import dev.isinglass.error.IsinglassException;
import dev.isinglass.plugin.derive.Derivation;
import dev.isinglass.sdk.Plugin;
import dev.isinglass.sdk.ScalarFunction;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Starts and stops plugins. Their code runs on other threads, against a clock.
final class PluginLoader {
  private static final System.Logger LOG = System.getLogger(PluginLoader.class.getName());
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}");
  private static final int LONGEST_VERSION = 128;

  private final PluginOptions options;
  private final Phaser closing = new Phaser(1);

  PluginLoader(PluginOptions options) {
    this.options = options;
  }

  /// Loads a jar, held once by the caller. `afterClose` runs when the plugin has been let go.
  LoadedPlugin load(Path jar, String sha256, Runnable afterClose) {
    String className = PluginJar.inspect(jar, options.maxUnpackedBytes());
    PluginClassLoader loader;
    try {
      loader = new PluginClassLoader(jar, options.deriveHooks());
    } catch (IOException failure) {
      throw IsinglassException.from(failure);
    }
    AtomicReference<@Nullable Plugin> instance = new AtomicReference<>();
    Runnable close = () -> closeLater(instance.get(), loader, afterClose);
    try {
      return inTime(
          loader,
          className,
          () -> {
            Plugin plugin = construct(loader.loadClass(className));
            instance.set(plugin);
            return start(plugin, loader, jar, sha256, close);
          });
    } catch (RuntimeException failure) {
      close.run();
      throw failure;
    }
  }

  /// Waits for the plugins that have been let go to finish closing.
  void awaitClosed() {
    closing.arriveAndAwaitAdvance();
  }

  private static Plugin construct(Class<?> type) throws ReflectiveOperationException {
    if (!Plugin.class.isAssignableFrom(type)) {
      throw Failures.badPlugin(type.getName() + " does not implement " + Plugin.class.getName());
    }
    try {
      return type.asSubclass(Plugin.class).getConstructor().newInstance();
    } catch (NoSuchMethodException | IllegalAccessException | InstantiationException unfit) {
      throw Failures.badPlugin(
          type.getName() + " must be a public class with a public constructor without arguments");
    }
  }

  private LoadedPlugin start(
      Plugin plugin, PluginClassLoader loader, Path jar, String sha256, Runnable close) {
    int required = plugin.requiredSdkVersion();
    if (required > Plugin.SDK_VERSION) {
      throw Failures.badPlugin(
          "The plugin needs SDK version %s, and this server has version %s"
              .formatted(required, Plugin.SDK_VERSION));
    }
    String name = Objects.requireNonNull(plugin.name(), "name() returned null");
    if (!NAME.matcher(name).matches()) {
      throw Failures.badPlugin("A plugin's name is up to 64 letters, digits, '_', '.' and '-'");
    }
    String version = Objects.requireNonNull(plugin.version(), "version() returned null");
    if (version.isBlank() || version.length() > LONGEST_VERSION) {
      throw Failures.badPlugin("A plugin's version is 1 to " + LONGEST_VERSION + " characters");
    }
    plugin.configure(options.settingsOf(name));
    List<ScalarFunction> functions =
        List.copyOf(Objects.requireNonNull(plugin.functions(), "functions() returned null"));
    String description = Objects.requireNonNullElse(plugin.description(), "");
    List<Derivation> derived =
        options.deriveHooks() ? Derivations.of(functions, loader) : Derivations.off(functions);
    return LoadedPlugin.of(new PluginId(name, version, sha256), jar, description, derived, close);
  }

  /// The last holder is often a query, which must not wait for the plugin's `close`.
  private void closeLater(@Nullable Plugin plugin, PluginClassLoader loader, Runnable afterClose) {
    closing.register();
    PluginThreads.execute(
        () -> {
          try (loader) {
            if (plugin != null) {
              inTime(
                  loader,
                  plugin.getClass().getName() + ".close()",
                  Executors.callable(plugin::close, true));
            }
          } catch (IOException | IsinglassException failure) {
            LOG.log(Level.WARNING, "A plugin did not close cleanly: {0}", failure.getMessage());
          } finally {
            RenewedPool.renewAll();
            afterClose.run();
            closing.arriveAndDeregister();
          }
        });
  }

  private <T> T inTime(ClassLoader loader, String what, Callable<T> code) {
    Future<T> result =
        PluginThreads.submit(
            () -> {
              Thread.currentThread().setContextClassLoader(loader);
              try {
                return code.call();
              } catch (IsinglassException refusal) {
                throw refusal;
              } catch (Throwable failure) {
                throw Failures.badPlugin(what + " failed: " + explain(failure));
              }
            });
    try {
      return result.get(options.loadTimeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      throw PluginThreads.unwrap(failure);
    } catch (TimeoutException hung) {
      throw Failures.badPlugin(
          what + " did not return within " + options.loadTimeout().toMillis() + " ms");
    } catch (InterruptedException interrupt) {
      Thread.currentThread().interrupt();
      throw Failures.badPlugin(what + " was interrupted");
    } finally {
      result.cancel(true);
    }
  }

  private static String explain(Throwable thrown) {
    Throwable cause = thrown.getCause();
    Throwable failure =
        thrown instanceof InvocationTargetException && cause != null ? cause : thrown;
    String text = Failures.describe(failure);
    boolean unlinked = failure instanceof NoClassDefFoundError;
    if (!unlinked && !(failure instanceof IncompatibleClassChangeError)) {
      return text;
    }
    if (text.replace('/', '.').contains(Plugin.class.getPackageName())) {
      return text + ". It may need a newer SDK than this server's, version " + Plugin.SDK_VERSION;
    }
    return unlinked ? text + ". A plugin sees only the JDK, the SDK and its own jar" : text;
  }
}
