package dev.isinglass.http.resource;

import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.catalog.TableInfo;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/tables")
@Produces(MediaType.APPLICATION_JSON)
public class TableResource {
  public record Column(String name, String type) {}

  public record Failure(ErrorCode code, String detail) {}

  public record Description(
      String name,
      List<Column> columns,
      long rows,
      List<TableInfo.FileInfo> files,
      List<String> otherFiles,
      @Nullable Failure error) {}

  private final TableCatalog catalog;

  TableResource(Engine engine) {
    this.catalog = engine.catalog();
  }

  /// Names alone cost one listing of the data folder; details open every table.
  @GET
  public List<?> list(@RestQuery boolean details) {
    List<String> names = catalog.names();
    return details
        ? names.stream()
            .flatMap(name -> catalog.describe(name).stream())
            .map(TableResource::describe)
            .toList()
        : names;
  }

  @GET
  @Path("/{name}")
  public Description show(String name) {
    return catalog
        .describe(name)
        .map(TableResource::describe)
        .orElseThrow(
            () -> new IsinglassException(ErrorCode.NOT_FOUND, "There is no table named " + name));
  }

  private static Description describe(TableInfo table) {
    IsinglassException error = table.error();
    return new Description(
        table.name(),
        table.schema().fields().stream()
            .map(field -> new Column(field.name(), field.type().toString()))
            .toList(),
        table.rows(),
        table.files(),
        table.otherFiles(),
        error == null ? null : new Failure(error.code(), error.detail()));
  }
}
