package dev.isinglass.http.resource;

import com.fasterxml.jackson.databind.JsonNode;
import dev.isinglass.engine.Engine;
import dev.isinglass.http.access.Caller;
import dev.isinglass.http.problem.JsonBody;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.plugin.PluginRegistry;
import dev.isinglass.plugin.SqlBodiedFunction;
import dev.isinglass.sql.function.BuiltInFunctions;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

@Path("/functions")
@Produces(MediaType.APPLICATION_JSON)
public class FunctionResource {
  private final PluginRegistry registry;
  private final long limit;

  FunctionResource(Engine engine, Settings settings) {
    this.registry = engine.plugins();
    this.limit = settings.limits().request().asLongValue();
  }

  /// The users' functions, then the built-in ones.
  @GET
  public List<Object> list() {
    return Stream.<Object>concat(
            registry.functions().stream(), BuiltInFunctions.all().stream().map(ListedFunction::of))
        .toList();
  }

  @POST
  @RolesAllowed(Caller.ADMIN)
  public Response define(InputStream request) throws IOException {
    JsonBody body =
        JsonBody.parse(
            Uploads.read(request, null, limit, "isinglass.limits.request"),
            List.of("name", "arguments", "returnType", "body", "description"));
    PluginRegistry.Definition definition =
        registry.define(
            new SqlBodiedFunction(
                body.text("name"),
                body.array("arguments").stream().map(FunctionResource::argument).toList(),
                body.text("returnType"),
                body.text("body"),
                body.text("description", "")));
    return Response.status(definition.replaced() ? 200 : 201).entity(definition.function()).build();
  }

  @DELETE
  @Path("/{name}")
  @RolesAllowed(Caller.ADMIN)
  public void remove(String name) {
    registry.undefine(name);
  }

  private static SqlBodiedFunction.Argument argument(JsonNode node) {
    JsonBody argument = JsonBody.of(node, "An argument", List.of("name", "type"));
    return new SqlBodiedFunction.Argument(argument.text("name"), argument.text("type"));
  }
}
