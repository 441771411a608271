package dev.isinglass.view.store;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// All views and comments at one moment. It never changes: a change makes another.
public final class Published {
  static final Published NOTHING = new Published(List.of(), Map.of());

  /// What has been said about one table or view.
  ///
  /// @param columns by the columns' names
  public record Comments(@Nullable String whole, Map<String, String> columns) {
    public static final Comments NONE = new Comments(null, Map.of());

    /// With one comment set or removed.
    ///
    /// @param column null for the table as a whole
    public Comments with(@Nullable String column, @Nullable String text) {
      if (column == null) {
        return new Comments(text, columns);
      }
      Map<String, String> changed = new TreeMap<>(columns);
      changed.compute(column, (_, _) -> text);
      return new Comments(whole, changed);
    }
  }

  private final Map<String, StoredView> views = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Comments> comments;

  Published(Collection<StoredView> views, Map<String, Comments> comments) {
    views.forEach(view -> this.views.put(view.name(), view));
    this.comments = new TreeMap<>(comments);
  }

  /// By name.
  public List<StoredView> views() {
    return List.copyOf(views.values());
  }

  /// Matches without regard to case.
  public Optional<StoredView> view(String name) {
    return Optional.ofNullable(views.get(name));
  }

  /// For a table or view, whose name must be spelt exactly.
  public Comments comments(String name) {
    return comments.getOrDefault(name, Comments.NONE);
  }

  Map<String, Comments> comments() {
    return Collections.unmodifiableMap(comments);
  }

  /// A view keeps the comments of the view that it replaces, but not those of a table that is gone.
  public Published with(StoredView view) {
    Comments kept = view(view.name()).map(old -> comments(old.name())).orElse(Comments.NONE);
    Published next = without(view.name()).with(view.name(), kept);
    next.views.put(view.name(), view);
    return next;
  }

  public Published with(String name, Comments said) {
    Published next = new Published(views.values(), comments);
    next.comments.compute(name, (_, _) -> said.equals(Comments.NONE) ? null : said);
    return next;
  }

  public Published without(String view) {
    Published next = new Published(views.values(), comments);
    Optional.ofNullable(next.views.remove(view)).ifPresent(old -> next.comments.remove(old.name()));
    return next;
  }

  Stream<String> files() {
    return views.values().stream()
        .flatMap(view -> Stream.ofNullable(view.copy()))
        .flatMap(StoredCopy::files);
  }
}
