package dev.isinglass.plugin.derive;

import dev.isinglass.plugin.derive.Symbol.Boxed;
import dev.isinglass.plugin.derive.Symbol.Either;
import dev.isinglass.plugin.derive.Symbol.Marker;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/// One way through a method: its variables and stack, the objects that the call has made, and the
/// conditions under which it is taken. Branches that meet are merged, so `n` conditions in a row
/// cost `n` and not `2^n`.
final class Branch {
  /// Unwinds a branch that is certain to throw.
  static final class DeadEnd extends RuntimeException {
    private static final long serialVersionUID = 1;

    DeadEnd() {
      super(null, null, false, false);
    }
  }

  /// A field or an element.
  private record Place(Symbol owner, Object key) {}

  private final SymbolicRun run;
  private final Terms terms;

  /// The variables, then the stack. As in the JVM, a long or a double takes two.
  private final List<Symbol> slots;

  private PathCondition path;
  private Map<Place, Symbol> heap = new LinkedHashMap<>();

  /// False while other branches may read the same map.
  private boolean ownsHeap;

  Branch(SymbolicRun run) {
    this.run = run;
    terms = run.terms();
    slots = new ArrayList<>();
    path = new PathCondition(terms);
  }

  private Branch(Branch from, List<Symbol> slots) {
    run = from.run;
    terms = from.terms;
    this.slots = new ArrayList<>(slots);
    path = from.path;
    heap = from.heap;
    from.ownsHeap = false;
  }

  /// The same point of the same call, with other variables.
  Branch withSlots(List<Symbol> others) {
    return new Branch(this, others);
  }

  /// The part of this branch in which the condition holds.
  Branch where(Term condition) {
    Branch part = withSlots(slots);
    part.path = path.and(condition);
    return part;
  }

  /// Goes on from the branches in which a call ended, each with the result as its only slot.
  Symbol resume(List<Branch> ends) {
    if (ends.isEmpty()) {
      throw new DeadEnd();
    }
    Branch end = merge(ends);
    path = end.path;
    heap = end.heap;
    ownsHeap = false;
    return end.slots.getFirst();
  }

  /// Goes on only where the condition holds. Elsewhere the body throws.
  void require(Term condition) {
    Term known = refine(condition);
    if (!known.isWhole(1)) {
      run.mayThrow(terms.and(path.reached(), terms.not(known)));
      if (known.isWhole(0)) {
        throw new DeadEnd();
      }
      path = path.and(known);
    }
  }

  /// Notes that the body throws here.
  DeadEnd thrown() {
    run.mayThrow(path.reached());
    return new DeadEnd();
  }

  /// Applies an action to each object that a reference may be, and throws on null.
  Symbol dereference(Symbol reference, BiFunction<Branch, Symbol, Symbol> action) {
    return overChoices(
        reference,
        (part, object) -> {
          if (object == Marker.NULL) {
            throw part.thrown();
          }
          return action.apply(part, object);
        });
  }

  /// Applies an action to each thing that a reference may be.
  Symbol overChoices(Symbol reference, BiFunction<Branch, Symbol, Symbol> action) {
    run.spend(1);
    if (!(reference instanceof Either(Term condition, Symbol ifTrue, Symbol ifFalse))) {
      return action.apply(this, reference);
    }
    Term known = refine(condition);
    if (known.isConstant()) {
      return overChoices(known.isWhole(0) ? ifFalse : ifTrue, action);
    }
    List<Branch> ends = new ArrayList<>();
    for (boolean side : List.of(true, false)) {
      Branch part = where(side ? known : terms.not(known));
      try {
        Symbol result = part.overChoices(side ? ifTrue : ifFalse, action);
        ends.add(part.withSlots(List.of(result)));
      } catch (DeadEnd _) {
        // The other side goes on alone.
      }
    }
    return resume(ends);
  }

  Term refine(Term term) {
    return path.refine(term);
  }

  /// A symbol that must be a number, with what is known of it here.
  Term number(Symbol symbol) {
    if (symbol instanceof Term term) {
      return refine(term);
    }
    throw new Underivable("uses a value in a way that Java's compiler does not");
  }

  void push(TypeKind kind, Symbol value) {
    if (kind != TypeKind.VOID) {
      slots.add(value);
    }
    if (kind.slotSize() == 2) {
      slots.add(Marker.NOTHING);
    }
  }

  Symbol pop(TypeKind kind) {
    if (kind.slotSize() == 2) {
      slots.removeLast();
    }
    return slots.removeLast();
  }

  Term popNumber(TypeKind kind) {
    return number(pop(kind));
  }

  /// For the instructions that move the stack's slots whatever they hold.
  List<Symbol> slots() {
    return slots;
  }

  Symbol read(Symbol owner, Object key) {
    return Objects.requireNonNull(heap.get(new Place(owner, key)));
  }

  void write(Symbol owner, Object key, Symbol value) {
    run.spend(1);
    if (!ownsHeap) {
      run.spend(heap.size() / 16);
      heap = new LinkedHashMap<>(heap);
      ownsHeap = true;
    }
    heap.put(new Place(owner, key), value);
  }

  /// Merges branches at one instruction. Neighbours that parted last are merged first, which gives
  /// the nested conditions of the source.
  static Branch merge(List<Branch> arrived) {
    List<Branch> branches = new ArrayList<>(arrived);
    List<Integer> shared = new ArrayList<>();
    for (int index = 1; index < branches.size(); index++) {
      shared.add(branches.get(index - 1).path.sharedWith(branches.get(index).path).length());
    }
    while (branches.size() > 1) {
      int index = shared.indexOf(Collections.max(shared));
      shared.remove(/* index */ index);
      Branch second = branches.remove(index + 1);
      branches.set(index, branches.get(index).mergedWith(second));
    }
    return branches.getFirst();
  }

  /// One of two values, or nothing if they are of different kinds.
  Symbol choose(Term condition, Symbol ifTrue, Symbol ifFalse) {
    if (ifTrue.equals(ifFalse) || condition.isConstant()) {
      return condition.isWhole(0) ? ifFalse : ifTrue;
    }
    if (ifTrue instanceof Term a && ifFalse instanceof Term b && a.isReal() == b.isReal()) {
      return terms.select(condition, a, b);
    }
    if (ifTrue instanceof Boxed a && ifFalse instanceof Boxed b && a.type().equals(b.type())) {
      return new Boxed(a.type(), terms.select(condition, a.value(), b.value()));
    }
    return ifTrue instanceof Term || ifFalse instanceof Term
        ? Marker.NOTHING
        : new Either(condition, ifTrue, ifFalse);
  }

  private Branch mergedWith(Branch other) {
    PathCondition common = path.sharedWith(other.path);
    int start = common.length();
    Term mine = path.since(start);
    Term theirs = other.path.since(start);
    Term first = path.after(start);
    Term selector = first.equals(terms.not(other.path.after(start))) ? first : mine;
    Branch merged = withSlots(slots);
    merged.path = mine.equals(terms.not(theirs)) ? common : common.and(terms.or(mine, theirs));
    for (int index = 0; index < slots.size(); index++) {
      merged.slots.set(index, meet(selector, slots.get(index), other, other.slots.get(index)));
    }
    if (!heap.equals(other.heap)) {
      other.heap.forEach(
          (place, value) -> {
            Symbol own = heap.get(place);
            if (!value.equals(own)) {
              merged.write(
                  place.owner(),
                  place.key(),
                  own == null ? value : meet(selector, own, other, value));
            }
          });
      run.spend(heap.size() / 16);
    }
    return merged;
  }

  private Symbol meet(Term selector, Symbol mine, Branch other, Symbol theirs) {
    return mine.equals(theirs) ? mine : choose(selector, known(mine), other.known(theirs));
  }

  private Symbol known(Symbol value) {
    return switch (value) {
      case Term term -> refine(term);
      case Boxed(Class<?> type, Term term) -> new Boxed(type, refine(term));
      default -> value;
    };
  }
}
