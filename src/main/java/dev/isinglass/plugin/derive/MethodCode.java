package dev.isinglass.plugin.derive;

import java.lang.classfile.CodeElement;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.ExceptionCatch;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.classfile.instruction.LineNumber;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.lang.classfile.instruction.ThrowInstruction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/// A method's instructions, numbered from zero, and the shape of its jumps.
final class MethodCode {
  private final String name;
  private final int variables;
  private final List<Instruction> instructions = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final Map<Label, Integer> labels = new HashMap<>();
  private final Map<Integer, Integer> loopEnds = new HashMap<>();
  private final BitSet labelled = new BitSet();
  private final BitSet caught = new BitSet();
  private final BitSet doomed = new BitSet();

  MethodCode(String name, CodeAttribute code) {
    this.name = name;
    variables = code.maxLocals();
    int line = 0;
    for (CodeElement element : code) {
      switch (element) {
        case LineNumber number -> line = number.line();
        case LabelTarget target -> {
          labels.put(target.label(), instructions.size());
          labelled.set(instructions.size());
        }
        case Instruction instruction -> {
          instructions.add(instruction);
          lines.add(line);
        }
        default -> {}
      }
    }
    for (ExceptionCatch handler : code.exceptionHandlers()) {
      caught.set(indexOf(handler.tryStart()), indexOf(handler.tryEnd()));
    }
    for (int index = instructions.size() - 1; index >= 0; index--) {
      boolean throwsNext = doomed.get(index + 1);
      switch (instructions.get(index)) {
        case ThrowInstruction _ -> doomed.set(index);
        case ReturnInstruction _, TableSwitchInstruction _, LookupSwitchInstruction _ -> {}
        case BranchInstruction jump -> {
          int target = indexOf(jump.target());
          if (target <= index) {
            loopEnds.putIfAbsent(target, index);
          }
          doomed.set(index, doomed.get(target) && (throwsNext || isGoto(jump)));
        }
        default -> doomed.set(index, throwsNext);
      }
    }
    // What a handler catches is not thrown by the method.
    if (!caught.isEmpty()) {
      doomed.clear();
    }
  }

  static boolean isGoto(BranchInstruction jump) {
    return jump.opcode() == Opcode.GOTO || jump.opcode() == Opcode.GOTO_W;
  }

  int variables() {
    return variables;
  }

  Instruction instruction(int index) {
    return instructions.get(index);
  }

  int indexOf(Label label) {
    return Objects.requireNonNull(labels.get(label));
  }

  /// Whether branches may meet here.
  boolean isLabelled(int index) {
    return labelled.get(index);
  }

  boolean isInTryBlock(int index) {
    return caught.get(index);
  }

  /// Whether every way on from here throws, so that the making of the message need not be followed.
  boolean isDoomed(int index) {
    return doomed.get(index);
  }

  /// The last instruction that jumps back to this one.
  int loopEnd(int head) {
    return loopEnds.getOrDefault(head, head);
  }

  String placeOf(int index) {
    return lines.get(index) == 0 ? "in " + name : "in " + name + ", line " + lines.get(index);
  }
}
