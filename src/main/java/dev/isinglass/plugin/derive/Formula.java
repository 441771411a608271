package dev.isinglass.plugin.derive;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/// Some terms as a flat program over ranges, in which each is computed once. It is immutable; a
/// run keeps its state in its own [RangeRegisters].
final class Formula {
  private final RangeRegisters initial;
  private final RangeStep[] steps;
  private final int[] registersOfRoots;

  /// @param roots the terms that a caller sets or reads, by their positions in this list
  Formula(List<Term> roots) {
    List<Term> needed = neededFor(roots);
    initial = new RangeRegisters(needed.size());
    Map<Term, Integer> registers = new HashMap<>();
    List<RangeStep> program = new ArrayList<>();
    for (Term term : needed) {
      int register = registers.size() * RangeRegisters.WIDTH;
      registers.put(term, register);
      int[] operands = term.operands().stream().mapToInt(registers::get).toArray();
      if (operands.length == 0) {
        preset(term, register);
      } else {
        program.add(
            new RangeStep(
                term.operation(),
                term.operands().getLast().isReal(),
                term.tag(),
                register,
                operands[0],
                operands[Math.min(1, operands.length - 1)],
                operands[operands.length - 1]));
      }
    }
    steps = program.toArray(RangeStep[]::new);
    registersOfRoots = roots.stream().mapToInt(registers::get).toArray();
  }

  /// The value of a whole term over constants, unless it is undefined.
  static OptionalLong wholeValueOf(Term term) {
    Formula formula = new Formula(List.of(term));
    RangeRegisters ranges = formula.newRegisters();
    formula.run(ranges);
    int result = formula.register(0);
    return ranges.isOneWhole(result) ? OptionalLong.of(ranges.least(result)) : OptionalLong.empty();
  }

  int size() {
    return steps.length;
  }

  int register(int root) {
    return registersOfRoots[root];
  }

  RangeRegisters newRegisters() {
    return initial.copy();
  }

  /// Computes every term from the leaves, which it leaves as they are.
  void run(RangeRegisters ranges) {
    for (RangeStep step : steps) {
      if (step.onReals()) {
        RealRanges.run(step, ranges);
      } else {
        WholeRanges.run(step, ranges);
      }
    }
  }

  private void preset(Term leaf, int register) {
    if (leaf.isConstant() && !leaf.isReal()) {
      initial.setWholes(register, leaf.tag(), leaf.tag());
    } else if (leaf.isConstant()) {
      // NaN is not below itself, and so gives no values.
      double value = leaf.realValue();
      initial.setReals(register, value, value, Double.isNaN(value));
    } else if (leaf.isReal()) {
      initial.setAllReals(register, true);
    } else if (leaf.isTruth()) {
      initial.setTruth(register, true, true);
    } else {
      initial.setAllWholes(register);
    }
  }

  /// Operands come before the terms that use them.
  private static List<Term> neededFor(List<Term> roots) {
    Set<Term> needed = new HashSet<>();
    Deque<Term> pending = new ArrayDeque<>(roots);
    while (!pending.isEmpty()) {
      Term term = pending.pop();
      if (needed.add(term)) {
        pending.addAll(term.operands());
      }
    }
    return needed.stream().sorted(Comparator.comparingInt(Term::number)).toList();
  }
}
