package dev.isinglass.http.resource;

import dev.isinglass.plugin.SdkRepository;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/// The SDK, as a jar and as a Maven repository.
@Path("/")
public class SdkResource {
  @GET
  @Path("/sdk.jar")
  public Response jar() {
    return Response.ok(SdkRepository.jar(), SdkRepository.contentType("sdk.jar")).build();
  }

  @GET
  @Path("/maven/{path:.+}")
  public Response artifact(String path) {
    byte[] file = SdkRepository.file(path).orElseThrow(NotFoundException::new);
    return Response.ok(file, SdkRepository.contentType(path)).build();
  }
}
