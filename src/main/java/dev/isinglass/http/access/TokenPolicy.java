package dev.isinglass.http.access;

import dev.isinglass.http.settings.Settings;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.vertx.http.runtime.security.HttpSecurityPolicy;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;

/// Where tokens are required, they are required for every path but the few that hold no data, so a
/// new route is closed until someone opens it. Admin routes add `@RolesAllowed`.
@Singleton
class TokenPolicy implements HttpSecurityPolicy {
  private static final Pattern OPEN =
      Pattern.compile(
          "/|/[\\w.-]+\\.(html|js|css|svg|png|ico)|/(console|webjars)/[\\w./-]*"
              + "|/q/health(/\\w+)?|/q/openapi(\\.json|\\.yaml)?|/sdk\\.jar|/maven/[\\w./-]*");

  private final boolean anonymous;
  private final boolean metricsAreOpen;

  TokenPolicy(Access access, Settings settings) {
    anonymous = access.allowsAnonymous();
    metricsAreOpen = settings.metricsNeedToken().map(needs -> !needs).orElse(anonymous);
  }

  @Override
  public Uni<CheckResult> checkPermission(
      RoutingContext context, Uni<SecurityIdentity> identity, AuthorizationRequestContext request) {
    String path = context.normalizedPath();
    boolean open =
        path.startsWith("/metrics") ? metricsAreOpen : anonymous || OPEN.matcher(path).matches();
    return open
        ? CheckResult.permit()
        : identity.map(caller -> caller.isAnonymous() ? CheckResult.DENY : CheckResult.PERMIT);
  }
}
