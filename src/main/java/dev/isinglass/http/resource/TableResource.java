package dev.isinglass.http.resource;

import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.catalog.TableCatalog;
import dev.isinglass.storage.catalog.TableInfo;
import dev.isinglass.storage.index.IndexProgress;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Objects;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/tables")
@Produces(MediaType.APPLICATION_JSON)
public class TableResource {
  public record Column(String name, String type) {}

  public record Failure(ErrorCode code, String detail) {}

  /// Its files are read from the index as they are written out.
  public record Description(
      String name,
      List<Column> columns,
      long rows,
      Iterable<TableInfo.FileInfo> files,
      Iterable<String> otherFiles,
      @Nullable Failure error,
      int fileCount,
      long bytes,
      @Nullable String listed,
      @Nullable IndexProgress indexing) {}

  private final TableCatalog catalog;

  TableResource(Engine engine) {
    this.catalog = engine.catalog();
  }

  /// Names alone cost one listing of the data folder; details open every table.
  @GET
  public List<?> list(@RestQuery boolean details, @RestQuery @Nullable String files) {
    long limit = limit(files);
    List<String> names = catalog.names();
    return details
        ? names.stream()
            .flatMap(name -> catalog.describe(name).stream())
            .map(table -> describe(table, limit))
            .toList()
        : names;
  }

  @GET
  @Path("/{name}")
  public Description show(String name, @RestQuery @Nullable String files) {
    long limit = limit(files);
    return catalog
        .describe(name)
        .map(table -> describe(table, limit))
        .orElseThrow(
            () -> new IsinglassException(ErrorCode.NOT_FOUND, "There is no table named " + name));
  }

  private static long limit(@Nullable String files) {
    if (files != null && !files.matches("[0-9]{1,18}")) {
      throw new IsinglassException(
          ErrorCode.BAD_REQUEST, "The option files is the most files to list: 0 or more");
    }
    return files == null ? Long.MAX_VALUE : Long.parseLong(files);
  }

  private static Description describe(TableInfo table, long limit) {
    IsinglassException error = table.error();
    return new Description(
        table.name(),
        table.schema().fields().stream()
            .map(field -> new Column(field.name(), field.type().toString()))
            .toList(),
        table.rows(),
        () -> table.files().stream().limit(limit).iterator(),
        () -> table.otherFiles().stream().limit(limit).iterator(),
        error == null ? null : new Failure(error.code(), error.detail()),
        table.files().size(),
        table.bytes(),
        Objects.toString(table.listed(), null),
        table.indexing());
  }
}
