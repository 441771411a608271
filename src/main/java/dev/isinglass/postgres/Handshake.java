package dev.isinglass.postgres;

import dev.isinglass.postgres.catalog.PgCatalog;
import dev.isinglass.postgres.session.Login;
import dev.isinglass.postgres.wire.FrontendMessage;
import dev.isinglass.postgres.wire.Replies;
import dev.isinglass.postgres.wire.SqlState;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.net.ssl.SSLContext;

/// The start of a connection: encryption, the start-up message and the password.
record Handshake(PostgresOptions options, Replies replies) {
  private static final int VERSION = 3 << 16;
  private static final int CANCEL_REQUEST = 1234 << 16 | 5678;
  private static final int SSL_REQUEST = 1234 << 16 | 5679;
  private static final int GSS_REQUEST = 1234 << 16 | 5680;

  /// The longest message from someone who has not logged in.
  private static final int MOST_BYTES = 10_000;

  /// Why a client has connected.
  sealed interface Purpose {}

  record Cancel(int process, int secret) implements Purpose {}

  record Work(Login login, Map<String, String> settings) implements Purpose {}

  /// @throws SqlStateException if the client is not let in
  Purpose run() throws IOException {
    Set<Integer> asked = new HashSet<>();
    while (true) {
      FrontendMessage message = replies.link().readOpening(MOST_BYTES);
      int code = message.int32();
      if (code == CANCEL_REQUEST) {
        return new Cancel(message.int32(), message.int32());
      }
      if ((code != SSL_REQUEST && code != GSS_REQUEST) || !asked.add(code)) {
        return start(code, message);
      }
      SSLContext tls = code == SSL_REQUEST ? options.tls() : null;
      replies.encryption(tls != null);
      if (tls != null) {
        replies.link().startTls(tls);
      }
    }
  }

  private Work start(int version, FrontendMessage message) throws IOException {
    if (version >>> 16 != VERSION >>> 16) {
      throw SqlState.FEATURE_NOT_SUPPORTED.error(
          "The server speaks version 3.0 of the protocol, not %d.%d"
              .formatted(version >>> 16, version & 0xffff));
    }
    Map<String, String> settings = new LinkedHashMap<>();
    for (String name = message.text(); !name.isEmpty(); name = message.text()) {
      settings.put(name, message.text());
    }
    message.end();
    List<String> extensions =
        settings.keySet().stream().filter(name -> name.startsWith("_pq_.")).toList();
    if (version != VERSION || !extensions.isEmpty()) {
      replies.negotiateVersion(VERSION, extensions);
      extensions.forEach(settings::remove);
    }
    if (options.requiresTls() && !replies.link().isEncrypted()) {
      throw SqlState.INVALID_AUTHORIZATION_SPECIFICATION.error(
          "This server takes only encrypted connections; use sslmode=require");
    }
    String user = Objects.requireNonNullElse(settings.remove("user"), "");
    Login login = options.passwords().isNeededFor(user) ? logIn() : Login.ANONYMOUS;
    String database = settings.remove("database");
    if (database != null && !database.isEmpty() && !database.equals(PgCatalog.DATABASE)) {
      throw SqlState.INVALID_CATALOG_NAME.error(
          "database \"%s\" does not exist; the only one is \"%s\""
              .formatted(database, PgCatalog.DATABASE));
    }
    return new Work(login, settings);
  }

  private Login logIn() throws IOException {
    replies.askForPassword();
    replies.flush();
    FrontendMessage answer = replies.link().read(MOST_BYTES, _ -> {});
    if (answer.type() != 'p') {
      throw SqlState.PROTOCOL_VIOLATION.error("Expected a password");
    }
    return options
        .passwords()
        .check(answer.text())
        .orElseThrow(
            () ->
                SqlState.INVALID_PASSWORD.error(
                    "password authentication failed: the password is no token of this server"));
  }
}
