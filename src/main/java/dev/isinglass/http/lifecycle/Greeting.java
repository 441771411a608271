package dev.isinglass.http.lifecycle;

import dev.isinglass.demo.DemoArchive;
import dev.isinglass.http.access.Access;
import dev.isinglass.http.access.AdminTokenFile;
import dev.isinglass.http.settings.Settings;
import io.quarkus.vertx.http.HttpServer;
import io.quarkus.vertx.http.HttpServerStart;
import io.quarkus.vertx.http.HttpsServerStart;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.inject.Singleton;
import java.lang.System.Logger.Level;

/// Says where the server listens, and for the demo what to try.
@Singleton
class Greeting {
  private static final System.Logger LOG = System.getLogger(Greeting.class.getName());

  private final Settings settings;
  private final Access access;

  Greeting(Settings settings, Access access) {
    this.settings = settings;
    this.access = access;
  }

  void plain(@ObservesAsync HttpServerStart event, HttpServer server) {
    greet("http", event.options().getHost(), server.getPort());
  }

  void secure(@ObservesAsync HttpsServerStart event, HttpServer server) {
    greet("https", event.options().getHost(), server.getSecurePort());
  }

  private void greet(String scheme, String host, int port) {
    String url = scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    StringBuilder text = new StringBuilder("Isinglass is ready at " + url + " with the tables of ");
    text.append(settings.data().orElse("the demo archive"));
    if (settings.adminToken().isEmpty()) {
      text.append("\n  The admin token is in ").append(AdminTokenFile.in(settings.state()));
    }
    if (settings.data().isEmpty()) {
      text.append(
          "\n  Try this, and see in the report under \"scans\" how few of the %d files it reads:"
              .formatted(DemoArchive.FULL.files()));
      text.append(
          "\n\n  curl -s '%s/query?format=json'%s -d '%s'\n"
              .formatted(
                  url,
                  access.allowsAnonymous() ? "" : " -H \"Authorization: Bearer $TOKEN\"",
                  DemoArchive.BOX_QUERY));
    }
    LOG.log(Level.INFO, text.toString());
  }
}
