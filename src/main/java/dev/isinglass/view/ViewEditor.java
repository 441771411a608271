package dev.isinglass.view;

import dev.isinglass.column.Schema;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.error.Suggestions;
import dev.isinglass.plan.Plan;
import dev.isinglass.plugin.Functions;
import dev.isinglass.sql.scope.Names;
import dev.isinglass.storage.Table;
import dev.isinglass.view.cluster.Clustering;
import dev.isinglass.view.copy.BuildProgress;
import dev.isinglass.view.copy.CopyBuild;
import dev.isinglass.view.copy.NewFiles;
import dev.isinglass.view.definition.DefiningStatement.CommentOn;
import dev.isinglass.view.definition.DefiningStatement.CreateView;
import dev.isinglass.view.definition.DefiningStatement.Drop;
import dev.isinglass.view.definition.DefiningStatement.IfTaken;
import dev.isinglass.view.definition.DefiningStatement.Subject;
import dev.isinglass.view.store.Published;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredView;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Carries out one statement about views or comments. What takes long, such as listing files and
/// building a copy, is done outside the lock; what decides is checked again under it.
public record ViewEditor(Views views, Errand errand) {
  private static final int LONGEST_NAME = 128;

  /// Defines a view, and builds it if it is materialized.
  public void create(CreateView statement) {
    String name = statement.name();
    if (!mayCreate(statement)) {
      return;
    }
    Schema columns = statement.query().read(this::columnsOf);
    checkDistinct(columns);
    var _ = Clustering.keys(columns, statement.clusterBy());
    StoredView view = new StoredView(name, statement.query().sql(), null);
    Views.Underway build = new Views.Underway(view, new BuildProgress(name, errand.id()));
    locked(
        published -> {
          if (mayCreate(statement)) {
            checkChange(name, published.with(view));
            if (statement.materialized()) {
              views.builds().put(name, build);
            } else {
              views.store().commit(published.with(view));
            }
          }
        });
    if (build.equals(views.builds().get(name))) {
      build(build, statement.clusterBy(), null);
    }
  }

  /// Brings a materialized view up to date.
  public void refresh(String name) {
    locked(
        published -> {
          StoredView view = existing(published, Subject.MATERIALIZED_VIEW, name).plain();
          views
              .builds()
              .put(name, new Views.Underway(view, new BuildProgress(view.name(), errand.id())));
        });
    // No other statement can change the view while its name is reserved.
    StoredCopy old = views.store().current().view(name).map(StoredView::copy).orElseThrow();
    build(Objects.requireNonNull(views.builds().get(name)), old.clusterBy(), old);
  }

  public void drop(Drop statement) {
    String name = statement.name();
    locked(
        published -> {
          checkIdle(name);
          if (published.view(name).isPresent() || !statement.ifExists()) {
            Published draft =
                published.without(existing(published, statement.subject(), name).name());
            checkChange(name, draft);
            views.store().commit(draft);
          }
        });
  }

  /// `COMMENT ON TABLE` takes a view too, as clients that see no difference expect.
  public void comment(CommentOn statement) {
    Relation relation;
    try (Namespace names = views.browse(errand.waiting())) {
      relation =
          names
              .relation(statement.name())
              .orElseThrow(() -> unknown("table or view", statement.name(), names.names()));
    }
    if (statement.subject() != Subject.TABLE
        && statement.subject() != Subject.COLUMN
        && relation.form() == Relation.Form.TABLE) {
      throw invalid(relation.name() + " is a table; use COMMENT ON TABLE");
    }
    String column = statement.column() == null ? null : column(relation, statement.column());
    locked(
        published -> {
          String name = relation.name();
          if (relation.form() != Relation.Form.TABLE && published.view(name).isEmpty()) {
            throw unknown("view", name, List.of());
          }
          views
              .store()
              .commit(
                  published.with(name, published.comments(name).with(column, statement.text())));
        });
  }

  private String column(Relation relation, String name) {
    List<String> known;
    try {
      known = columnsOf(Namespace.selectAll(relation.name())).names();
    } catch (IsinglassException failure) {
      throw Namespace.withoutPosition(failure);
    }
    return Names.matching(name, known, it -> it).stream()
        .findFirst()
        .orElseThrow(() -> unknown("column", name, known));
  }

  /// Builds a copy whose name has been reserved, and frees the name.
  private void build(Views.Underway build, List<String> clusterBy, @Nullable StoredCopy old) {
    StoredView view = build.view();
    errand.context().decisions().setBuild(build.progress()::report);
    try (NewFiles files = new NewFiles(views.store());
        Functions functions = views.plugins().lease();
        Namespace leased = views.browse(errand.waiting())) {
      Namespace names =
          leased.with(
              leased.published().with(view), views.catalog().freshSnapshot(errand.waiting()));
      Plan plan;
      try {
        plan = errand.planner().plan(Namespace.selectAll(view.name()), names, functions);
      } catch (IsinglassException failure) {
        throw Namespace.withoutPosition(failure);
      }
      boolean changeable =
          functions.usedChangeable()
              || names.tablesUsed().stream().anyMatch(table -> table.home() == Table.Home.ENGINE);
      CopyBuild.Recipe recipe =
          new CopyBuild.Recipe(
              plan.root(), clusterBy, Lineage.inputs(view.name(), names, functions), changeable);
      StoredCopy copy =
          new CopyBuild(views.copies(), files, build.progress(), errand.hooks(), errand.context())
              .run(recipe, old);
      locked(
          published -> {
            Published next = published.with(new StoredView(view.name(), view.query(), copy));
            views.store().commit(next);
            files.committed();
          });
      build.progress().finish();
    } finally {
      views.builds().remove(view.name());
    }
  }

  /// False if the view exists and is to be kept.
  private boolean mayCreate(CreateView statement) {
    String name = statement.name();
    if (name.length() > LONGEST_NAME
        || name.chars().anyMatch(it -> it == '.' || it == '/' || Character.isISOControl(it))) {
      throw invalid(
          "The name of a view has at most "
              + LONGEST_NAME
              + " characters, and no dot, slash or control character");
    }
    checkIdle(name);
    StoredView old = views.store().current().view(name).orElse(null);
    if (old == null) {
      if (views.catalog().names().stream().anyMatch(name::equalsIgnoreCase)) {
        throw conflict("The data folder has a table named " + name);
      }
      return true;
    }
    if (statement.ifTaken() == IfTaken.KEEP) {
      return false;
    }
    if (statement.materialized() != (old.copy() != null)) {
      throw conflict("%s is a %s; drop it first".formatted(old.name(), lowerCase(subjectOf(old))));
    }
    if (statement.ifTaken() == IfTaken.FAIL) {
      throw conflict("The view " + old.name() + " exists; use CREATE OR REPLACE to change it");
    }
    return true;
  }

  private Schema columnsOf(String query) {
    try (Functions functions = views.plugins().lease();
        Namespace names =
            views.open(views.catalog().snapshot(true, errand.waiting()), errand.waiting())) {
      return errand.planner().plan(query, names, functions).schema();
    }
  }

  private static void checkDistinct(Schema columns) {
    Set<String> seen = new HashSet<>();
    for (String name : columns.names()) {
      if (!seen.add(name)) {
        throw invalid(
            "The query has two columns named " + name + "; give one another name with AS");
      }
    }
  }

  /// Refuses a draft in which the changed view reads itself, or another no longer works.
  private void checkChange(String name, Published draft) {
    try (Functions functions = views.plugins().lease();
        Namespace today = views.browse(errand.waiting())) {
      Namespace next = today.with(draft, views.catalog().outlines(errand.waiting()));
      if (draft.view(name).isPresent()) {
        var _ = next.outline(name);
        views.builds().values().forEach(build -> checkOutlasts(name, build, next));
      }
      if (today.published().view(name).isPresent()) {
        views
            .dependents(view -> !view.name().equalsIgnoreCase(name))
            .check(new Dependents.World(today, functions), new Dependents.World(next, functions));
      }
    }
  }

  /// Refuses a view that would stop working when a build under way replaces what it reads.
  private void checkOutlasts(String name, Views.Underway build, Namespace next) {
    Published draft = next.published();
    StoredView coming = build.view();
    if (draft.view(coming.name()).filter(old -> !old.query().equals(coming.query())).isEmpty()) {
      return;
    }
    try {
      var _ =
          next.with(draft.with(coming), views.catalog().outlines(errand.waiting())).outline(name);
    } catch (IsinglassException failure) {
      throw Views.isInterruption(failure)
          ? failure
          : conflict(
              "The query %s is replacing %s, which would break this view: %s"
                  .formatted(build.progress().report().query(), coming.name(), failure.detail()));
    }
  }

  private StoredView existing(Published published, Subject subject, String name) {
    checkIdle(name);
    StoredView view =
        published
            .view(name)
            .orElseThrow(
                () ->
                    unknown(
                        lowerCase(subject),
                        name,
                        published.views().stream().map(StoredView::name).toList()));
    if (subjectOf(view) != subject) {
      throw invalid(
          "%s is a %s, not a %s"
              .formatted(view.name(), lowerCase(subjectOf(view)), lowerCase(subject)));
    }
    return view;
  }

  private void checkIdle(String name) {
    Views.Underway build = views.builds().get(name);
    if (build != null) {
      throw conflict(
          "The materialized view %s is being built by the query %s; wait for that, or cancel it"
              .formatted(name, build.progress().report().query()));
    }
  }

  /// Hands the current state to a change, unless the statement has been stopped.
  private void locked(Consumer<Published> change) {
    views
        .plugins()
        .exclusively(
            () -> {
              errand.context().cancellation().check();
              change.accept(views.store().current());
            });
  }

  private static Subject subjectOf(StoredView view) {
    return view.copy() == null ? Subject.VIEW : Subject.MATERIALIZED_VIEW;
  }

  private static String lowerCase(Subject subject) {
    return subject.words().toLowerCase(Locale.ROOT);
  }

  private static IsinglassException unknown(String what, String name, List<String> known) {
    return invalid("Unknown " + what + " " + name + Suggestions.didYouMean(name, known));
  }

  private static IsinglassException invalid(String detail) {
    return new IsinglassException(ErrorCode.VALIDATION, detail);
  }

  private static IsinglassException conflict(String detail) {
    return new IsinglassException(ErrorCode.CONFLICT, detail);
  }
}
