package dev.isinglass.http.resource;

import dev.isinglass.engine.Engine;
import dev.isinglass.offload.DeviceReport;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;

@Path("/devices")
@Produces(MediaType.APPLICATION_JSON)
public class DeviceResource {
  private final Engine engine;

  DeviceResource(Engine engine) {
    this.engine = engine;
  }

  @GET
  public List<DeviceReport> list() {
    return engine.devices();
  }
}
