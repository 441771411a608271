package dev.isinglass.offload.operator;

import dev.isinglass.column.Batch;
import dev.isinglass.column.Copy;
import dev.isinglass.column.DataType;
import dev.isinglass.column.Memory;
import dev.isinglass.column.Order;
import dev.isinglass.column.SlicedBatch;
import dev.isinglass.column.Values;
import dev.isinglass.column.Vector;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.exec.scalar.Evaluator;
import dev.isinglass.exec.scalar.ExpressionCompiler;
import dev.isinglass.expr.Builtin;
import dev.isinglass.expr.Expr;
import dev.isinglass.expr.Exprs;
import dev.isinglass.expr.Traits;
import dev.isinglass.offload.device.Condition;
import dev.isinglass.offload.device.DeviceException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/// Turns a predicate over collected rows into a [Condition], and imports the columns that it reads.
final class FilterTranslation {
  private static final Map<Builtin, Condition.Comparison> COMPARISONS =
      Map.of(
          Builtin.EQUAL, Condition.Comparison.EQUAL,
          Builtin.NOT_EQUAL, Condition.Comparison.NOT_EQUAL,
          Builtin.LESS, Condition.Comparison.LESS,
          Builtin.LESS_OR_EQUAL, Condition.Comparison.LESS_OR_EQUAL,
          Builtin.GREATER, Condition.Comparison.GREATER,
          Builtin.GREATER_OR_EQUAL, Condition.Comparison.GREATER_OR_EQUAL);

  /// Each word of a compared string takes a buffer.
  private static final int MOST_WORDS = 64;

  /// Words order as unsigned, and devices compare them as signed.
  private static final long TO_SIGNED = Long.MIN_VALUE;

  private final Batch rows;
  private final DeviceWork work;
  private final Map<Vector, List<Condition.Column>> imported = new HashMap<>();
  private final Map<Expr, Vector> computed = new HashMap<>();
  private final Map<Expr, Integer> levels = new HashMap<>();

  FilterTranslation(Batch rows, DeviceWork work) {
    this.rows = rows;
    this.work = work;
  }

  /// The first part of a predicate that [#of] does not cover.
  static Optional<Expr> untranslatable(Expr predicate) {
    return untranslatable(predicate, 0);
  }

  private static Optional<Expr> untranslatable(Expr predicate, int depth) {
    if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, DataType _))) {
      return predicate instanceof Expr.Column && predicate.type().equals(DataType.BOOLEAN)
          ? Optional.empty()
          : Optional.of(predicate);
    }
    // An IN and a comparison of several words each nest once more.
    if (depth < Condition.MAX_DEPTH - 2
        && Set.of(Builtin.AND, Builtin.OR, Builtin.NOT, Builtin.IMPLIED).contains(function)) {
      return args.stream().flatMap(arg -> untranslatable(arg, depth + 1).stream()).findFirst();
    }
    boolean covered =
        switch (function) {
          case IS_NULL, IS_NOT_NULL -> args.getFirst() instanceof Expr.Column;
          default ->
              (COMPARISONS.containsKey(function) || (function == Builtin.IN && args.size() <= 64))
                  && (isColumn(args.getFirst())
                      || args.stream().skip(1).allMatch(arg -> isColumn(arg)))
                  && args.stream()
                      .allMatch(
                          arg ->
                              isColumn(arg)
                                  || (arg instanceof Expr.Literal literal
                                      && literal.value() != null));
        };
    return covered ? Optional.empty() : Optional.of(predicate);
  }

  /// Whether an operand is a flat column, or a cast of one that cannot fail: how the two sides of a
  /// comparison come to have one type.
  private static boolean isColumn(Expr operand) {
    return !operand.type().kind().isNested()
        && (operand instanceof Expr.Column
            || (Exprs.isCall(operand, Builtin.CAST)
                && !Traits.canFail(operand)
                && isColumn(operand.args().getFirst())));
  }

  Condition of(Expr predicate) throws DeviceException {
    if (!(predicate instanceof Expr.Call(Builtin function, List<Expr> args, DataType _))) {
      return compare(predicate, Builtin.EQUAL, Expr.TRUE);
    }
    Expr first = args.getFirst();
    return switch (function) {
      case AND -> new Condition.And(all(args));
      case OR -> new Condition.Or(all(args));
      case NOT -> new Condition.Not(of(first));
      case IMPLIED -> of(first);
      case IS_NULL -> isNull((Expr.Column) first);
      case IS_NOT_NULL -> new Condition.Not(isNull((Expr.Column) first));
      case IN ->
          new Condition.Or(
              all(
                  args.stream()
                      .skip(1)
                      .map(item -> Exprs.predicate(Builtin.EQUAL, first, item))
                      .toList()));
      default -> compare(first, Objects.requireNonNull(function), args.getLast());
    };
  }

  private List<Condition> all(List<Expr> predicates) throws DeviceException {
    List<Condition> conditions = new ArrayList<>();
    for (Expr predicate : predicates) {
      conditions.add(of(predicate));
    }
    return conditions;
  }

  private Condition isNull(Expr.Column column) throws DeviceException {
    return new Condition.IsNull(work.validity(rows.column(column.index())));
  }

  private Condition compare(Expr left, Builtin function, Expr right) throws DeviceException {
    if (left instanceof Expr.Literal) {
      return compare(right, function.mirrored(), left);
    }
    Condition.Comparison comparison = Objects.requireNonNull(COMPARISONS.get(function));
    if (!ValueWords.isSingle(left.type())) {
      return compareWords(left, comparison, right);
    }
    if (!(right instanceof Expr.Literal literal)) {
      return new Condition.CompareColumns(column(left, 0), comparison, column(right, 0));
    }
    long bits =
        switch (Objects.requireNonNull(literal.value())) {
          case Boolean flag -> flag ? 1 : 0;
          case Double number -> Double.doubleToRawLongBits(number);
          case Object other -> Values.unbox(literal.type(), other);
        };
    return new Condition.CompareLiteral(column(left, 0), comparison, bits);
  }

  /// Compares strings or wide decimals: the first word that differs decides. The later words are
  /// the first operand at each step, which keeps the device's stack short.
  private Condition compareWords(Expr left, Condition.Comparison comparison, Expr right)
      throws DeviceException {
    int last = Math.min(levels(left), levels(right)) - 1;
    if (last >= MOST_WORDS) {
      throw new IsinglassException(
          ErrorCode.LIMIT,
          "the device compares strings of up to " + MOST_WORDS * Order.BYTES_PER_WORD + " bytes");
    }
    Condition later = compareWord(left, comparison, right, last);
    for (int level = last - 1; level >= 0; level--) {
      Condition tie =
          new Condition.And(
              List.of(later, compareWord(left, Condition.Comparison.EQUAL, right, level)));
      later =
          comparison == Condition.Comparison.EQUAL
              ? tie
              : new Condition.Or(List.of(tie, compareWord(left, strict(comparison), right, level)));
    }
    return later;
  }

  private Condition compareWord(Expr left, Condition.Comparison comparison, Expr right, int level)
      throws DeviceException {
    if (!(right instanceof Expr.Literal)) {
      return new Condition.CompareColumns(column(left, level), comparison, column(right, level));
    }
    long[] word = new long[1];
    Order.words(values(right), level, 0, 1, word);
    return new Condition.CompareLiteral(column(left, level), comparison, word[0] ^ TO_SIGNED);
  }

  private int levels(Expr operand) {
    return levels.computeIfAbsent(operand, _ -> ValueWords.levels(values(operand)));
  }

  /// An operand's value in each row; for a literal, in one row.
  private Vector values(Expr operand) {
    return operand instanceof Expr.Column column
        ? rows.column(column.index())
        : computed.computeIfAbsent(operand, this::compute);
  }

  private Vector compute(Expr operand) {
    Vector values = new Vector(operand.type(), work.scratch());
    if (operand instanceof Expr.Literal literal) {
      Values.append(values, literal.value());
      return values;
    }
    try (Memory memory = work.scratch().child()) {
      Evaluator cast = new ExpressionCompiler(work::checkpoint).compile(operand, memory);
      SlicedBatch slice = new SlicedBatch(memory);
      for (int from = 0; from < rows.size(); from += Batch.CAPACITY) {
        work.checkpoint();
        int count = Math.min(Batch.CAPACITY, rows.size() - from);
        Copy.append(cast.evaluate(slice.slice(rows, from, count)), 0, count, values);
      }
    }
    return values;
  }

  private Condition.Column column(Expr operand, int level) throws DeviceException {
    Vector values = values(operand);
    List<Condition.Column> words = imported.computeIfAbsent(values, _ -> new ArrayList<>());
    while (words.size() <= level) {
      words.add(
          new Condition.Column(
              values.type().kind().isFloat() ? Condition.Type.DOUBLE : Condition.Type.LONG,
              word(values, words.size()),
              words.isEmpty() ? work.validity(values) : words.getFirst().validity()));
    }
    return words.get(level);
  }

  private MemorySegment word(Vector values, int level) throws DeviceException {
    if (ValueWords.isSingle(values.type())) {
      return work.widened(values);
    }
    MemorySegment words = work.input(8L * values.size());
    ValueWords.write(values, level, TO_SIGNED, words, work.workers());
    return words;
  }

  private static Condition.Comparison strict(Condition.Comparison comparison) {
    return switch (comparison) {
      case EQUAL, NOT_EQUAL, LESS, GREATER -> comparison;
      case LESS_OR_EQUAL -> Condition.Comparison.LESS;
      case GREATER_OR_EQUAL -> Condition.Comparison.GREATER;
    };
  }
}
