package dev.isinglass.http.settings;

import io.smallrye.config.ConfigSourceInterceptor;
import io.smallrye.config.ConfigSourceInterceptorContext;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.Expressions;
import io.smallrye.config.Priorities;
import io.smallrye.config.SysPropConfigSource;
import jakarta.annotation.Priority;
import org.jspecify.annotations.Nullable;

/// Takes an `isinglass.*` value from the environment or the command line as it is. Quarkus would
/// read it as an expression, and so turn the token `pa$$word` into `pa$word`.
@Priority(Priorities.APPLICATION)
public final class LiteralValues implements ConfigSourceInterceptor {
  private static final long serialVersionUID = 1;

  @Override
  public @Nullable ConfigValue getValue(ConfigSourceInterceptorContext context, String name) {
    if (name.startsWith("isinglass.")) {
      ConfigValue literal = Expressions.withoutExpansion(() -> context.proceed(name));
      if (literal != null
          && (EnvConfigSource.NAME.equals(literal.getSourceName())
              || SysPropConfigSource.NAME.equals(literal.getSourceName()))) {
        return literal;
      }
    }
    return context.proceed(name);
  }
}
