package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;
import dev.isinglass.expr.Expr;
import java.util.List;

/// Constant rows; there may be none.
public record ValuesNode(Schema schema, List<List<Expr.Literal>> rows) implements LeafNode {}
