package dev.isinglass.http.resource;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.isinglass.engine.Engine;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.report.BuildReport;
import dev.isinglass.storage.catalog.TableInfo;
import dev.isinglass.storage.index.IndexProgress;
import dev.isinglass.view.Relation;
import dev.isinglass.view.Views;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/tables")
@Produces(MediaType.APPLICATION_JSON)
public class TableResource {
  /// What the files do not state is left out.
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Column(
      String name,
      String type,
      @Nullable String units,
      @JsonProperty("long_name") @Nullable String longName,
      @JsonProperty("standard_name") @Nullable String standardName,
      @Nullable String comment) {
    static Column of(Relation relation, TableInfo table, int column) {
      Map<String, String> stated = table.metadata().get(column);
      return new Column(
          table.schema().name(column),
          table.schema().type(column).toString(),
          stated.get("units"),
          stated.get("long_name"),
          stated.get("standard_name"),
          relation.columnComments().get(table.schema().name(column)));
    }
  }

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
      @Nullable IndexProgress indexing,
      Relation.Form kind,
      @Nullable String comment,
      @Nullable String definition,
      List<String> clusterBy,
      @Nullable String refreshed,
      boolean stale,
      @Nullable String staleReason,
      @Nullable BuildReport build) {}

  private final Views views;

  TableResource(Engine engine) {
    this.views = engine.views();
  }

  /// Names alone cost one listing of the data folder; details open every table.
  @GET
  public List<?> list(
      @RestQuery boolean details, @RestQuery boolean onlyViews, @RestQuery @Nullable String files) {
    long limit = limit(files);
    List<String> names =
        views.names().stream().filter(name -> !onlyViews || views.isView(name)).toList();
    return details
        ? names.stream()
            .flatMap(name -> views.describe(name).stream())
            .map(table -> describe(table, limit))
            .toList()
        : names;
  }

  @GET
  @Path("/{name}")
  public Description show(String name, @RestQuery @Nullable String files) {
    long limit = limit(files);
    return views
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

  private static Description describe(Views.Details details, long limit) {
    Relation relation = details.relation();
    TableInfo table = details.table();
    IsinglassException error = table.error();
    return new Description(
        table.name(),
        IntStream.range(0, table.schema().size())
            .mapToObj(it -> Column.of(relation, table, it))
            .toList(),
        table.rows(),
        () -> table.files().stream().limit(limit).iterator(),
        () -> table.otherFiles().stream().limit(limit).iterator(),
        error == null ? null : new Failure(error.code(), error.detail()),
        table.files().size(),
        table.bytes(),
        Objects.toString(table.listed(), null),
        table.indexing(),
        relation.form(),
        relation.comment(),
        relation.definition(),
        relation.clusterBy(),
        relation.refreshed(),
        details.staleness() != null,
        details.staleness(),
        details.build());
  }
}
