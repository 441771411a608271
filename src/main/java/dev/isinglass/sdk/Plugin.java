package dev.isinglass.sdk;

import java.util.List;
import java.util.Map;

/**
 * A named set of functions. A jar names one public class with a public constructor without
 * arguments in {@code META-INF/services/dev.isinglass.sdk.Plugin}.
 *
 * <p>The server constructs it, calls {@link #configure} and then {@link #functions} once each, and
 * calls {@link #close} when it has been replaced or removed and its last query has ended.
 */
public interface Plugin extends AutoCloseable {
  /** The version of this SDK. It grows when something is added; nothing is ever taken away. */
  int SDK_VERSION = 1;

  /**
   * Up to 64 letters, digits, {@code _}, {@code .} and {@code -}. A jar with an installed name is
   * an upgrade.
   */
  String name();

  /** Any short text; it is shown, not compared. */
  String version();

  /** The functions. Those that share a name are overloads, and differ in their argument types. */
  List<ScalarFunction> functions();

  /** A sentence for the list of plugins. */
  default String description() {
    return "";
  }

  /** The oldest SDK that will do. Return {@link #SDK_VERSION} for the one you compile against. */
  default int requiredSdkVersion() {
    return 1;
  }

  /** Receives the server's settings for this plugin. Throw to refuse them. */
  default void configure(Map<String, String> settings) {}

  /** Releases whatever the plugin holds. */
  @Override
  default void close() {}
}
