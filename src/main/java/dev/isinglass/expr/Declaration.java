package dev.isinglass.expr;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// How SQL names one operator, function or aggregate, and what it takes.
public final class Declaration {
  private final List<String> names;
  private final String usage;
  private final String description;
  private final TypeRule rule;

  /// Names a function and says what it takes.
  ///
  /// @param usage the call as users write it; `a|b(x)` gives a function the names `a` and `b`
  public Declaration(String usage, String description, TypeRule rule) {
    String head = usage.substring(0, Math.max(usage.indexOf('('), 0));
    this.names = head.matches("[a-z0-9_|]+") ? List.of(head.split("\\|", -1)) : List.of();
    this.usage = names.isEmpty() ? usage : names.getFirst() + usage.substring(head.length());
    this.description = description;
    this.rule = rule;
  }

  /// For a function that is written out as others, which check its arguments.
  public Declaration(String usage, String description) {
    this(usage, description, _ -> null);
  }

  /// The lower-case name and then its aliases; none for what only has syntax of its own.
  public List<String> names() {
    return names;
  }

  public static Set<String> namesOf(List<Declaration> definitions) {
    return definitions.stream()
        .flatMap(definition -> definition.names.stream())
        .collect(Collectors.toUnmodifiableSet());
  }

  /// The call as users write it, such as `lpad(text, length [, fill])`.
  public String usage() {
    return usage;
  }

  /// One line.
  public String description() {
    return description;
  }

  /// The types for a call.
  ///
  /// @throws IsinglassException `VALIDATION`, with the usage and the types that were given
  public Signature resolve(List<Expr> args) {
    Signature signature = rule.match(args);
    if (signature == null) {
      String types =
          args.stream().map(arg -> arg.type().toString()).collect(Collectors.joining(", "));
      throw new IsinglassException(
          ErrorCode.VALIDATION,
          "Cannot apply " + usage + " to (" + ValueText.abbreviate(types) + ")");
    }
    return signature;
  }
}
