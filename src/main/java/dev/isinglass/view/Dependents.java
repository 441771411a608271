package dev.isinglass.view;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.plan.Plan;
import dev.isinglass.plugin.Functions;
import dev.isinglass.view.cluster.Clustering;
import dev.isinglass.view.definition.DefinitionParser;
import dev.isinglass.view.store.StoredCopy;
import dev.isinglass.view.store.StoredView;
import java.util.List;
import java.util.Optional;

/// Keeps the views working through a change of views, functions or plugins. Nothing records what a
/// view needs: it is planned as things are, and as they would be.
///
/// @param views those that must go on working
record Dependents(ViewPlanner planner, List<StoredView> views) {
  /// What a query can name.
  record World(Namespace names, Functions functions) {
    boolean has(String name) {
      return names.published().view(name).isPresent()
          || functions.sqlBodied(name).isPresent()
          || !functions.lookup(name).isEmpty();
    }
  }

  /// @throws IsinglassException `CONFLICT`, if the draft breaks a view
  void check(World today, World draft) {
    for (StoredView view : views) {
      Optional<String> problem = problem(view, draft);
      if (problem.isEmpty()) {
        continue;
      }
      // A view whose files are away cannot be planned either way, but they may come back.
      Optional<String> lost =
          DefinitionParser.namesIn(view.query()).stream()
              .filter(name -> today.has(name) && !draft.has(name))
              .findFirst()
              .map(name -> "it uses " + name);
      Optional<String> reason =
          lost.or(() -> problem(view, today).isEmpty() ? problem : Optional.empty());
      if (reason.isPresent()) {
        throw new IsinglassException(
            ErrorCode.CONFLICT,
            "This would break the view %s, so change or drop that first: %s"
                .formatted(view.name(), reason.get()));
      }
    }
  }

  private Optional<String> problem(StoredView view, World world) {
    try {
      Plan plan = planner.plan(view.query(), world.names(), world.functions());
      StoredCopy copy = view.copy();
      var _ = Clustering.keys(plan.schema(), copy == null ? List.of() : copy.clusterBy());
      return Optional.empty();
    } catch (IsinglassException failure) {
      if (failure.code() == ErrorCode.CANCELLED || failure.code() == ErrorCode.TIMEOUT) {
        throw failure;
      }
      return Optional.of(failure.detail());
    }
  }
}
