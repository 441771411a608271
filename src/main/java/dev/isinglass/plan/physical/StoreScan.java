package dev.isinglass.plan.physical;

import dev.isinglass.column.Schema;

/// Reads, in their order, the rows that a [Share] or a [Recurse] above holds.
public record StoreScan(Store store, Schema schema, RowCount rows) implements LeafNode {}
