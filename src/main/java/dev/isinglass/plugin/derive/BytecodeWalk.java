package dev.isinglass.plugin.derive;

import static dev.isinglass.plugin.derive.TermOperation.AT_MOST;
import static dev.isinglass.plugin.derive.TermOperation.LESS;

import dev.isinglass.plugin.derive.Symbol.Compared;
import dev.isinglass.plugin.derive.Symbol.Marker;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Follows the jumps of one call of one method. The branch that is furthest behind moves first, so
/// the two arms of an `if` meet before either goes on, and a loop is unrolled turn by turn.
final class BytecodeWalk {
  /// Where branches wait to go on at `target`. One that jumps back waits at the end of its loop.
  private record Stop(int rank, int target) {}

  private final SymbolicRun run;
  private final Terms terms;
  private final MethodCode method;
  private final SymbolicInstructions instructions;
  private final List<Branch> returned = new ArrayList<>();
  private final TreeMap<Stop, List<Branch>> waiting =
      new TreeMap<>(Comparator.comparingInt(Stop::rank).thenComparingInt(Stop::target));

  BytecodeWalk(SymbolicRun run, MethodCode method, SymbolicInstructions instructions) {
    this.run = run;
    this.method = method;
    this.instructions = instructions;
    terms = run.terms();
  }

  /// The branches that return, each with its result as its only slot.
  List<Branch> from(Branch entry) {
    jump(entry, -1, 0);
    while (!waiting.isEmpty()) {
      Map.Entry<Stop, List<Branch>> next = waiting.pollFirstEntry();
      int index = next.getKey().target();
      try {
        Branch branch = Branch.merge(next.getValue());
        while (step(branch, index)) {
          index++;
        }
      } catch (Branch.DeadEnd _) {
        // The run has noted when this happens.
      } catch (Underivable obstacle) {
        throw obstacle.at(method.placeOf(index));
      }
    }
    return returned;
  }

  /// Whether the branch goes straight on to the next instruction.
  private boolean step(Branch branch, int index) {
    return run.within(
        method.isInTryBlock(index),
        () -> {
          if (method.isDoomed(index)) {
            throw branch.thrown();
          }
          switch (method.instruction(index)) {
            case ThrowInstruction _ -> throw branch.thrown();
            case ReturnInstruction exit -> {
              TypeKind kind = exit.typeKind();
              Symbol result = kind == TypeKind.VOID ? Marker.NOTHING : branch.pop(kind);
              returned.add(branch.withSlots(List.of(result)));
            }
            case BranchInstruction jump -> branch(branch, index, jump);
            case TableSwitchInstruction table ->
                select(branch, index, table.cases(), table.defaultTarget());
            case LookupSwitchInstruction lookup ->
                select(branch, index, lookup.cases(), lookup.defaultTarget());
            default -> {
              instructions.execute(branch, method.instruction(index));
              if (!method.isLabelled(index + 1)) {
                return true;
              }
              jump(branch, index, index + 1);
            }
          }
          return false;
        });
  }

  private void branch(Branch branch, int index, BranchInstruction jump) {
    Term taken =
        MethodCode.isGoto(jump) ? terms.truth(true) : branch.refine(test(branch, jump.opcode()));
    int target = method.indexOf(jump.target());
    if (taken.isConstant()) {
      jump(branch, index, taken.isWhole(0) ? index + 1 : target);
    } else {
      jump(branch.where(taken), index, target);
      jump(branch.where(terms.not(taken)), index, index + 1);
    }
  }

  private void select(Branch branch, int index, List<SwitchCase> cases, Label otherwise) {
    Term key = branch.popNumber(TypeKind.INT);
    Branch rest = branch;
    for (SwitchCase each : cases) {
      run.spend(1);
      Term matches = terms.equal(key, terms.whole(each.caseValue()));
      if (matches.isWhole(1)) {
        jump(rest, index, method.indexOf(each.target()));
        return;
      }
      if (!matches.isWhole(0)) {
        jump(rest.where(matches), index, method.indexOf(each.target()));
        rest = rest.where(terms.not(matches));
      }
    }
    jump(rest, index, method.indexOf(otherwise));
  }

  private void jump(Branch branch, int from, int to) {
    Stop stop = new Stop(to <= from ? 2 * method.loopEnd(to) + 1 : 2 * to, to);
    waiting.computeIfAbsent(stop, _ -> new ArrayList<>()).add(branch);
  }

  private Term test(Branch branch, Opcode opcode) {
    Symbol top = branch.pop(TypeKind.INT);
    return switch (opcode) {
      case IFNULL -> instructions.same(top, Marker.NULL);
      case IFNONNULL -> terms.not(instructions.same(top, Marker.NULL));
      case IF_ACMPEQ -> instructions.same(branch.pop(TypeKind.REFERENCE), top);
      case IF_ACMPNE -> terms.not(instructions.same(branch.pop(TypeKind.REFERENCE), top));
      case IFEQ, IFNE, IFLT, IFLE, IFGT, IFGE ->
          compare(
              opcode,
              top instanceof Compared compared
                  ? compared
                  : new Compared(branch.number(top), terms.whole(0), false));
      default ->
          compare(opcode, new Compared(branch.popNumber(TypeKind.INT), branch.number(top), false));
    };
  }

  /// A comparison of terms is false for NaN. Where the jump is taken for NaN, it is written as the
  /// negation of the opposite comparison.
  private Term compare(Opcode opcode, Compared operands) {
    Term left = operands.left();
    Term right = operands.right();
    boolean nanIsGreater = operands.nanIsGreater();
    Term less =
        nanIsGreater ? terms.of(LESS, left, right) : terms.not(terms.of(AT_MOST, right, left));
    Term greater =
        nanIsGreater ? terms.not(terms.of(AT_MOST, left, right)) : terms.of(LESS, right, left);
    return switch (opcode) {
      case IFEQ, IF_ICMPEQ -> terms.equal(left, right);
      case IFNE, IF_ICMPNE -> terms.not(terms.equal(left, right));
      case IFLT, IF_ICMPLT -> less;
      case IFGE, IF_ICMPGE -> terms.not(less);
      case IFGT, IF_ICMPGT -> greater;
      case IFLE, IF_ICMPLE -> terms.not(greater);
      default -> throw new Underivable("uses the instruction " + opcode);
    };
  }
}
