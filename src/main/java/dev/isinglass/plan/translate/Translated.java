package dev.isinglass.plan.translate;

import dev.isinglass.expr.Expr;
import dev.isinglass.plan.logical.Relation;
import java.util.ArrayList;
import java.util.List;

/// A Calcite node as a relation, and the column that stands for each of its fields.
record Translated(Relation relation, List<Expr.Column> fields) {
  List<Expr.Column> select(Iterable<Integer> positions) {
    List<Expr.Column> selected = new ArrayList<>();
    positions.forEach(position -> selected.add(fields.get(position)));
    return selected;
  }

  Translated with(Relation other) {
    return new Translated(other, fields);
  }
}
