package dev.isinglass.postgres;

import dev.isinglass.postgres.session.Login;
import java.util.Optional;

/// Who may log in. The password is a token, and alone decides who the client is.
public interface Passwords {
  /// Whether a client that gives this user name is asked for one. If not, it is anonymous.
  boolean isNeededFor(String user);

  /// Empty if the password is no token.
  Optional<Login> check(String password);
}
