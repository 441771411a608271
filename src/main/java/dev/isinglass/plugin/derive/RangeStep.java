package dev.isinglass.plugin.derive;

/// One [Term] in a [Formula]: the registers of its result and of its operands.
///
/// @param onReals whether the last operand is real
/// @param second the first again, for a term with one operand
record RangeStep(
    TermOperation operation,
    boolean onReals,
    long tag,
    int result,
    int first,
    int second,
    int third) {}
