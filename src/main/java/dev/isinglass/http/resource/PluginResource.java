package dev.isinglass.http.resource;

import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.http.access.Caller;
import dev.isinglass.http.problem.JsonBody;
import dev.isinglass.http.settings.Settings;
import dev.isinglass.plugin.PluginInfo;
import dev.isinglass.plugin.PluginRegistry;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.reactive.RestForm;
import org.jboss.resteasy.reactive.multipart.FileUpload;
import org.jspecify.annotations.Nullable;

@Path("/plugins")
@Produces(MediaType.APPLICATION_JSON)
public class PluginResource {
  private static final String LIMIT_SETTING = "isinglass.limits.upload";

  private final PluginRegistry registry;
  private final long limit;

  PluginResource(Engine engine, Settings settings) {
    this.registry = engine.plugins();
    this.limit = settings.limits().upload().asLongValue();
  }

  @GET
  public List<PluginInfo> list() {
    return registry.plugins();
  }

  @GET
  @Path("/{name}")
  public PluginInfo show(String name) {
    return registry
        .plugin(name)
        .orElseThrow(
            () -> new IsinglassException(ErrorCode.NOT_FOUND, "There is no plugin named " + name));
  }

  @POST
  @RolesAllowed(Caller.ADMIN)
  public Response upload(
      UriInfo uri, @HeaderParam(HttpHeaders.CONTENT_LENGTH) @Nullable Long length, InputStream body)
      throws IOException {
    boolean dryRun = isDryRun(uri);
    return install(Uploads.read(body, length, limit, LIMIT_SETTING), dryRun);
  }

  @POST
  @Consumes(MediaType.MULTIPART_FORM_DATA)
  @RolesAllowed(Caller.ADMIN)
  public Response uploadForm(UriInfo uri, @RestForm @Nullable FileUpload file) throws IOException {
    boolean dryRun = isDryRun(uri);
    if (file == null) {
      throw JsonBody.bad("The form needs the jar in a field named file: curl -F file=@plugin.jar");
    }
    try (InputStream jar = Files.newInputStream(file.uploadedFile())) {
      return install(Uploads.read(jar, file.size(), limit, LIMIT_SETTING), dryRun);
    }
  }

  @DELETE
  @Path("/{name}")
  @RolesAllowed(Caller.ADMIN)
  public void remove(String name) {
    registry.remove(name);
  }

  private Response install(byte[] jar, boolean dryRun) {
    PluginRegistry.Installation installation = registry.install(jar, dryRun);
    return Response.status(installation.upgrade() || dryRun ? 200 : 201)
        .entity(installation.plugin())
        .build();
  }

  /// Strict, since a misspelt dry run would install the jar.
  private static boolean isDryRun(UriInfo uri) {
    Map<String, List<String>> parameters = Map.copyOf(uri.getQueryParameters());
    boolean dryRun = parameters.equals(Map.of("dryRun", List.of("true")));
    if (!dryRun
        && !parameters.isEmpty()
        && !parameters.equals(Map.of("dryRun", List.of("false")))) {
      throw JsonBody.bad("The only parameter is dryRun=true or dryRun=false");
    }
    return dryRun;
  }
}
