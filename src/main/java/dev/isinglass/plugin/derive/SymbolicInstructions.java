package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.MethodReference.Dispatch;
import dev.isinglass.plugin.derive.Symbol.Closure;
import dev.isinglass.plugin.derive.Symbol.Marker;
import java.lang.classfile.Instruction;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.ConstantInstruction;
import java.lang.classfile.instruction.ConvertInstruction;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.IncrementInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LoadInstruction;
import java.lang.classfile.instruction.MonitorInstruction;
import java.lang.classfile.instruction.NewMultiArrayInstruction;
import java.lang.classfile.instruction.NewObjectInstruction;
import java.lang.classfile.instruction.NewPrimitiveArrayInstruction;
import java.lang.classfile.instruction.NewReferenceArrayInstruction;
import java.lang.classfile.instruction.NopInstruction;
import java.lang.classfile.instruction.OperatorInstruction;
import java.lang.classfile.instruction.StackInstruction;
import java.lang.classfile.instruction.StoreInstruction;
import java.lang.classfile.instruction.TypeCheckInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/// What each instruction that does not jump does to a [Branch].
final class SymbolicInstructions {
  private final Terms terms;
  private final PluginCode code;
  private final JavaArithmetic arithmetic;
  private final SymbolicObjects objects;
  private final SymbolicCalls calls;

  SymbolicInstructions(SymbolicRun run, SymbolicObjects objects, SymbolicCalls calls) {
    terms = run.terms();
    code = run.code();
    arithmetic = new JavaArithmetic(terms);
    this.objects = objects;
    this.calls = calls;
  }

  Term same(Symbol left, Symbol right) {
    return objects.same(left, right);
  }

  void execute(Branch branch, Instruction instruction) {
    List<Symbol> slots = branch.slots();
    switch (instruction) {
      case NopInstruction _ -> {}
      case LoadInstruction load -> branch.push(load.typeKind(), slots.get(load.slot()));
      case StoreInstruction store -> slots.set(store.slot(), branch.pop(store.typeKind()));
      case IncrementInstruction increment -> {
        Term old = branch.number(slots.get(increment.slot()));
        Term sum = terms.of(TermOperation.ADD, old, terms.whole(increment.constant()));
        slots.set(increment.slot(), arithmetic.fit(TypeKind.INT, sum));
      }
      case ConstantInstruction constant -> branch.push(constant.typeKind(), constant(constant));
      case StackInstruction _ -> shuffle(slots, instruction.opcode());
      case ConvertInstruction convert ->
          branch.push(
              convert.toType(),
              arithmetic.convert(branch.popNumber(convert.fromType()), convert.toType()));
      case OperatorInstruction _ when instruction.opcode() == Opcode.ARRAYLENGTH ->
          branch.push(TypeKind.INT, objects.length(branch, branch.pop(TypeKind.REFERENCE)));
      case OperatorInstruction operator ->
          arithmetic.execute(branch, operator.opcode(), operator.typeKind());
      case ArrayLoadInstruction load -> {
        Term index = branch.popNumber(TypeKind.INT);
        Symbol array = branch.pop(TypeKind.REFERENCE);
        branch.push(load.typeKind(), objects.element(branch, array, index));
      }
      case ArrayStoreInstruction store -> {
        Symbol value = branch.pop(store.typeKind());
        Term index = branch.popNumber(TypeKind.INT);
        objects.setElement(branch, branch.pop(TypeKind.REFERENCE), index, value);
      }
      case NewPrimitiveArrayInstruction array ->
          newArray(branch, array.typeKind().upperBound().arrayType(), 1);
      case NewReferenceArrayInstruction array ->
          newArray(branch, array.componentType().asSymbol().arrayType(), 1);
      case NewMultiArrayInstruction array ->
          newArray(branch, array.arrayType().asSymbol(), array.dimensions());
      case NewObjectInstruction object ->
          slots.add(objects.newObject(branch, code.type(object.className().asSymbol())));
      case FieldInstruction field -> access(branch, field);
      case TypeCheckInstruction check -> {
        Class<?> type = code.type(check.type().asSymbol());
        if (check.opcode() == Opcode.CHECKCAST) {
          objects.requireType(branch, slots.getLast(), type);
        } else {
          slots.add(objects.isInstance(slots.removeLast(), type));
        }
      }
      case InvokeInstruction call -> invoke(branch, call);
      case InvokeDynamicInstruction dynamic ->
          slots.add(
              new Closure(code.siteOf(dynamic), popArguments(branch, dynamic.typeSymbol(), false)));
      case MonitorInstruction _ -> throw new Underivable("has a synchronized block");
      default -> throw new Underivable("uses the instruction " + instruction.opcode());
    }
  }

  private Symbol constant(ConstantInstruction instruction) {
    if (instruction.opcode() == Opcode.ACONST_NULL) {
      return Marker.NULL;
    }
    return switch (instruction.constantValue()) {
      case String text -> objects.symbolOf(text.intern(), String.class);
      case ClassDesc type -> objects.symbolOf(code.type(type), Class.class);
      case Number number -> objects.symbolOf(number, double.class);
      default -> throw new Underivable("uses a dynamic constant");
    };
  }

  private static void shuffle(List<Symbol> slots, Opcode opcode) {
    switch (opcode) {
      case POP -> slots.removeLast();
      case POP2 -> slots.subList(slots.size() - 2, slots.size()).clear();
      case SWAP -> Collections.swap(slots, slots.size() - 2, slots.size() - 1);
      case DUP -> duplicate(slots, 1, 0);
      case DUP_X1 -> duplicate(slots, 1, 1);
      case DUP_X2 -> duplicate(slots, 1, 2);
      case DUP2 -> duplicate(slots, 2, 0);
      case DUP2_X1 -> duplicate(slots, 2, 1);
      default -> duplicate(slots, 2, 2);
    }
  }

  private static void duplicate(List<Symbol> slots, int count, int beneath) {
    int start = slots.size() - count;
    slots.addAll(start - beneath, List.copyOf(slots.subList(start, slots.size())));
  }

  private void newArray(Branch branch, ClassDesc type, int dimensions) {
    List<Term> lengths = new ArrayList<>();
    while (lengths.size() < dimensions) {
      lengths.addFirst(branch.popNumber(TypeKind.INT));
    }
    branch.push(TypeKind.REFERENCE, objects.newArray(branch, code.type(type), lengths));
  }

  private void access(Branch branch, FieldInstruction instruction) {
    Field field =
        PluginCode.field(
            code.type(instruction.owner().asSymbol()), instruction.name().stringValue());
    TypeKind kind = TypeKind.from(instruction.typeSymbol());
    switch (instruction.opcode()) {
      case GETSTATIC -> branch.push(kind, objects.finalField(null, field));
      case GETFIELD ->
          branch.push(kind, objects.field(branch, branch.pop(TypeKind.REFERENCE), field));
      case PUTFIELD -> {
        Symbol value = branch.pop(kind);
        objects.setField(branch, branch.pop(TypeKind.REFERENCE), field, value);
      }
      default -> throw SymbolicObjects.writes(field);
    }
  }

  private void invoke(Branch branch, InvokeInstruction call) {
    Dispatch dispatch =
        switch (call.opcode()) {
          case INVOKESTATIC -> Dispatch.STATIC;
          case INVOKESPECIAL -> Dispatch.SPECIAL;
          default -> Dispatch.VIRTUAL;
        };
    MethodTypeDesc descriptor = call.typeSymbol();
    MethodReference method =
        new MethodReference(
            dispatch, code.type(call.owner().asSymbol()), call.name().stringValue(), descriptor);
    List<Symbol> arguments = popArguments(branch, descriptor, dispatch != Dispatch.STATIC);
    branch.push(TypeKind.from(descriptor.returnType()), calls.invoke(branch, method, arguments));
  }

  private static List<Symbol> popArguments(
      Branch branch, MethodTypeDesc descriptor, boolean receiver) {
    List<Symbol> arguments = new ArrayList<>();
    for (ClassDesc parameter : descriptor.parameterList().reversed()) {
      arguments.addFirst(branch.pop(TypeKind.from(parameter)));
    }
    if (receiver) {
      arguments.addFirst(branch.pop(TypeKind.REFERENCE));
    }
    return arguments;
  }
}
