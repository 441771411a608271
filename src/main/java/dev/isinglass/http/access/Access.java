package dev.isinglass.http.access;

import dev.isinglass.http.settings.Settings;
import dev.isinglass.postgres.Passwords;
import dev.isinglass.postgres.session.Login;
import dev.isinglass.state.StateFailures;
import io.quarkus.runtime.configuration.ConfigurationException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/// The access settings, checked. Making it fails if they would expose the data by accident.
@Singleton
public class Access implements Passwords {
  private final Exposure exposure;
  private final boolean anonymous;
  private final Tokens tokens;

  /// @param host what Quarkus binds, whichever setting chose it
  Access(Settings settings, @ConfigProperty(name = "quarkus.http.host") String host) {
    exposure = Exposure.of(host, settings.allowedHosts().orElse(List.of()));
    anonymous = exposure.allowsAnonymous(settings.anonymous(), !settings.tokens().isEmpty());
    settings.data().ifPresent(data -> requireApart(Path.of(data), settings.state()));
    tokens =
        new Tokens(
            settings.adminToken().orElseGet(() -> storedToken(settings.state())),
            settings.tokens());
  }

  public boolean allowsAnonymous() {
    return anonymous;
  }

  /// A PostgreSQL client sends no password unasked. So where none is needed, a token is shown by
  /// giving its name as the user.
  @Override
  public boolean isNeededFor(String user) {
    return !anonymous || tokens.hasName(user);
  }

  @Override
  public Optional<Login> check(String password) {
    return tokens.nameOf(password).map(name -> new Login(name, name.equals(Caller.ADMIN)));
  }

  Exposure exposure() {
    return exposure;
  }

  Tokens tokens() {
    return tokens;
  }

  /// SQL is kept out of a state folder that lies inside the data folder, but not out of all of it.
  static void requireApart(Path data, Path state) {
    try {
      Files.createDirectories(state);
      if (Files.exists(data) && Files.isSameFile(data, state)) {
        throw new ConfigurationException(
            "--data and --state are both %s, so any query could read the admin token; give each its own folder"
                .formatted(data));
      }
    } catch (IOException e) {
      throw new ConfigurationException(StateFailures.describe(state, e));
    }
  }

  private static String storedToken(Path state) {
    try {
      return AdminTokenFile.readOrCreate(state);
    } catch (IOException e) {
      throw new ConfigurationException(
          "Cannot keep the admin token in " + state + ": " + StateFailures.reason(e));
    }
  }
}
