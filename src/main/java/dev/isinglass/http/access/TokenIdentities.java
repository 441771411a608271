package dev.isinglass.http.access;

import io.quarkus.security.AuthenticationFailedException;
import io.quarkus.security.identity.AuthenticationRequestContext;
import io.quarkus.security.identity.IdentityProvider;
import io.quarkus.security.identity.SecurityIdentity;
import io.quarkus.security.identity.request.TokenAuthenticationRequest;
import io.quarkus.security.runtime.QuarkusPrincipal;
import io.quarkus.security.runtime.QuarkusSecurityIdentity;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.util.Set;

/// Gives a token its name and role. A wrong token fails even where none is needed.
@Singleton
class TokenIdentities implements IdentityProvider<TokenAuthenticationRequest> {
  private final Tokens tokens;

  TokenIdentities(Access access) {
    this.tokens = access.tokens();
  }

  @Override
  public Class<TokenAuthenticationRequest> getRequestType() {
    return TokenAuthenticationRequest.class;
  }

  @Override
  public Uni<SecurityIdentity> authenticate(
      TokenAuthenticationRequest request, AuthenticationRequestContext context) {
    return tokens
        .nameOf(request.getToken().getToken())
        .map(name -> Uni.createFrom().item(identity(name)))
        .orElseGet(() -> Uni.createFrom().failure(new AuthenticationFailedException()));
  }

  private static SecurityIdentity identity(String name) {
    return QuarkusSecurityIdentity.builder()
        .setPrincipal(new QuarkusPrincipal(name))
        .addRoles(name.equals(Caller.ADMIN) ? Set.of(Caller.ADMIN) : Set.of())
        .build();
  }
}
