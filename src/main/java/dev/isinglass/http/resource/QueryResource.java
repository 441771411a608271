package dev.isinglass.http.resource;

import dev.isinglass.engine.Engine;
import dev.isinglass.engine.Query;
import dev.isinglass.engine.QueryHistory;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.access.Caller;
import dev.isinglass.report.QueryReport;
import io.quarkus.security.identity.SecurityIdentity;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

/// The queries under way and the last that ended. Another caller's query does not seem to exist.
@Path("/queries")
@Produces(MediaType.APPLICATION_JSON)
public class QueryResource {
  private final QueryHistory history;
  private final SecurityIdentity identity;

  QueryResource(Engine engine, SecurityIdentity identity) {
    this.history = engine.history();
    this.identity = identity;
  }

  @GET
  public List<QueryReport> list() {
    Caller caller = Caller.of(identity);
    return history.reports().stream().filter(report -> caller.maySee(report.user())).toList();
  }

  @GET
  @Path("/{id}")
  public QueryReport show(String id) {
    return find(id).report();
  }

  @DELETE
  @Path("/{id}")
  public void cancel(String id) {
    find(id).cancelAs(Caller.of(identity).name());
  }

  @DELETE
  @RolesAllowed(Caller.ADMIN)
  public void clear() {
    history.clear();
  }

  private Query find(String id) {
    return history
        .find(id)
        .filter(query -> Caller.of(identity).maySee(query.report().user()))
        .orElseThrow(() -> new IsinglassException(ErrorCode.NOT_FOUND, "There is no query " + id));
  }
}
