package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A SQL function of one row: a signature, a body, and optional hooks that let scans skip data.
 *
 * <pre>{@code
 * ScalarFunction.named("kelvin").args(SqlType.DOUBLE).returns(SqlType.DOUBLE)
 *     .increasing()
 *     .ofDouble(celsius -> celsius + 273.15);
 * }</pre>
 *
 * <p>Functions are immutable. Bodies and hooks are called from many threads at once.
 */
public final class ScalarFunction {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");

  /** A private copy, never changed again. */
  private final Builder definition;

  private final SqlType returnType;
  private final Function<Constants, BatchBody> preparation;
  private final Hooks hooks;

  private ScalarFunction(Builder builder) {
    definition = new Builder(builder);
    returnType = Objects.requireNonNull(builder.returnType);
    preparation = Objects.requireNonNull(builder.preparation);
    Monotonic monotonic = builder.direction == 0 ? null : new Monotonic(this, builder.direction);
    hooks =
        new Hooks(
            this,
            builder.implies,
            builder.bounds != null ? builder.bounds : monotonic,
            builder.propagate != null ? builder.propagate : monotonic);
  }

  /** Starts a function. The name is letters, digits and underscores; case does not matter. */
  public static Builder named(String name) {
    return new Builder(checkName(name));
  }

  /** Starts from an existing function, to attach hooks to it; end with {@link Builder#build()}. */
  public static Builder wrap(ScalarFunction function) {
    return new Builder(function.definition);
  }

  /** The name. */
  public String name() {
    return definition.name;
  }

  /** Further names for the same function. */
  public List<String> aliases() {
    return definition.aliases;
  }

  /** What the list of functions says about it. */
  public String description() {
    return definition.description;
  }

  /** The declared argument types. */
  public List<SqlType> argumentTypes() {
    return definition.argumentTypes;
  }

  /** Whether the last argument may be repeated. */
  public boolean isVarargs() {
    return definition.varargs;
  }

  /** Whether a call may have this many arguments. */
  public boolean accepts(int argumentCount) {
    int declared = argumentTypes().size();
    return isVarargs() ? argumentCount >= declared : argumentCount == declared;
  }

  /** The type of a call's argument, counting from zero and through repeats. */
  public SqlType argumentType(int index) {
    return argumentTypes().get(declaredIndex(index));
  }

  /** The name of a call's argument; {@code arg1} and so on if none was declared. */
  public String argumentName(int index) {
    return definition.argumentNames.isEmpty()
        ? "arg" + (index + 1)
        : definition.argumentNames.get(declaredIndex(index));
  }

  /** The type of the result. */
  public SqlType returnType() {
    return returnType;
  }

  /** The digits in a DECIMAL result. */
  public int returnPrecision() {
    return definition.precision;
  }

  /** The digits after the point in a DECIMAL result. */
  public int returnScale() {
    return definition.scale;
  }

  /** When equal arguments give equal results. */
  public Volatility volatility() {
    return definition.volatility;
  }

  /** Whether the body sees NULL arguments. If not, any NULL argument gives NULL. */
  public boolean isCalledOnNull() {
    return definition.calledOnNull;
  }

  /**
   * The body for one call in one query: the engine's way in.
   *
   * <p>The returned body is thread-safe, takes any rows, NULL or not, and writes every one of them,
   * so the engine does nothing about NULL. It runs no plugin code before its first row. Constant
   * arguments must still be passed as views.
   *
   * @param constants one entry per argument: its boxed value, or null if it varies or is NULL
   */
  public BatchBody bind(List<? extends @Nullable Object> constants) {
    checkCount(constants.size());
    return new BoundBody(this, new Constants(constants));
  }

  /** Evaluates one row of boxed values, as in a test; null stands for NULL. */
  public @Nullable Object call(@Nullable Object... arguments) {
    List<@Nullable Object> constants = new ArrayList<>();
    for (int index = 0; index < arguments.length && accepts(arguments.length); index++) {
      Object argument = arguments[index];
      constants.add(argument == null ? null : argumentType(index).box(argument));
    }
    checkCount(arguments.length);
    return evaluate(bind(constants), constants);
  }

  /** The signature, such as {@code hypot(x DOUBLE, y DOUBLE) -> DOUBLE}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", name() + "(", isVarargs() ? "...)" : ")");
    for (int index = 0; index < argumentTypes().size(); index++) {
      text.add(argumentName(index) + " " + argumentType(index));
    }
    return text + " -> " + returnType;
  }

  @Nullable Object evaluate(BatchBody body, List<? extends @Nullable Object> row) {
    List<ColumnView> columns = new ArrayList<>();
    for (int index = 0; index < row.size(); index++) {
      columns.add(Cell.argument(argumentType(index), row.get(index)));
    }
    Cell result = Cell.result(this);
    body.evaluate(columns, result, 0, 1);
    return result.written();
  }

  void checkCount(int argumentCount) {
    if (!accepts(argumentCount)) {
      throw new IllegalArgumentException(this + " cannot take " + argumentCount + " arguments");
    }
  }

  BatchBody prepare(Constants constants) {
    return Objects.requireNonNull(preparation.apply(constants), "The prepared body is null");
  }

  Hooks hooks() {
    return hooks;
  }

  boolean bodyMayReturnNull() {
    return definition.bodyMayReturnNull;
  }

  boolean hasValidRanges() {
    return !definition.validRanges.isEmpty();
  }

  @Nullable Interval validRange(int index) {
    return definition.validRanges.get(declaredIndex(index));
  }

  List<List<@Nullable Object>> samples() {
    return definition.samples;
  }

  Interval tolerate(Interval floats) {
    return floats.widen(definition.absoluteTolerance, definition.relativeTolerance);
  }

  private int declaredIndex(int index) {
    return isVarargs() ? Math.min(index, argumentTypes().size() - 1) : index;
  }

  private static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a name: use up to 128 letters, digits and underscores");
    }
    return name;
  }

  /** Collects a function's parts. A method whose name starts with {@code of} ends the chain. */
  public static final class Builder {
    private String name;
    private List<String> aliases = List.of();
    private String description = "";
    private List<SqlType> argumentTypes = List.of();
    private List<String> argumentNames = List.of();
    private boolean varargs;
    private @Nullable SqlType returnType;
    private int precision = 38;
    private int scale = 9;
    private Volatility volatility = Volatility.IMMUTABLE;
    private boolean calledOnNull;
    private double absoluteTolerance;
    private double relativeTolerance;
    private final Map<Integer, Interval> validRanges = new HashMap<>();
    private final List<List<@Nullable Object>> samples = new ArrayList<>();
    private int direction;
    private @Nullable ImpliesHook implies;
    private @Nullable BoundsHook bounds;
    private @Nullable PropagateHook propagate;
    private @Nullable Function<Constants, BatchBody> preparation;
    private boolean bodyMayReturnNull;

    private Builder(String name) {
      this.name = name;
    }

    private Builder(Builder other) {
      name = other.name;
      aliases = other.aliases;
      description = other.description;
      argumentTypes = other.argumentTypes;
      argumentNames = other.argumentNames;
      varargs = other.varargs;
      returnType = other.returnType;
      precision = other.precision;
      scale = other.scale;
      volatility = other.volatility;
      calledOnNull = other.calledOnNull;
      absoluteTolerance = other.absoluteTolerance;
      relativeTolerance = other.relativeTolerance;
      validRanges.putAll(other.validRanges);
      samples.addAll(other.samples);
      direction = other.direction;
      implies = other.implies;
      bounds = other.bounds;
      propagate = other.propagate;
      preparation = other.preparation;
      bodyMayReturnNull = other.bodyMayReturnNull;
    }

    /** Gives a wrapped function another name. */
    public Builder renamed(String newName) {
      name = checkName(newName);
      return this;
    }

    /** Further names for the same function. */
    public Builder aliases(String... names) {
      aliases = Arrays.stream(names).map(ScalarFunction::checkName).toList();
      return this;
    }

    /** A sentence for the list of functions. */
    public Builder description(String text) {
      description = Objects.requireNonNull(text);
      return this;
    }

    /** The argument types. SQL widens narrower numbers to them. */
    public Builder args(SqlType... types) {
      argumentTypes = List.of(types);
      return this;
    }

    /** One name for each argument type. */
    public Builder argNames(String... names) {
      argumentNames = List.of(names);
      return this;
    }

    /** Lets the last argument appear one or more times. */
    public Builder varargs() {
      varargs = true;
      return this;
    }

    /** The type of the result. A plain DECIMAL is DECIMAL(38, 9). */
    public Builder returns(SqlType type) {
      returnType = type;
      return this;
    }

    /** A DECIMAL result with so many digits, and so many of them after the point. */
    public Builder returnsDecimal(int digits, int fractionDigits) {
      check(
          digits >= 1 && digits <= 38 && fractionDigits >= 0 && fractionDigits <= digits,
          "a DECIMAL has 1 to 38 digits, and no more than that after the point");
      precision = digits;
      scale = fractionDigits;
      return returns(SqlType.DECIMAL);
    }

    /** When equal arguments give equal results; {@link Volatility#IMMUTABLE} unless stated. */
    public Builder volatility(Volatility kind) {
      volatility = Objects.requireNonNull(kind);
      return this;
    }

    /** Passes NULL arguments to the body and the hooks, which must then account for them. */
    public Builder calledOnNull() {
      calledOnNull = true;
      return this;
    }

    /**
     * How far a float result may lie from what the hooks reason about: {@code absolute + relative *
     * |result|}. One rounded operation needs none; a longer body does.
     */
    public Builder tolerance(double absolute, double relative) {
      check(absolute >= 0 && relative >= 0 && relative < 1, "a tolerance is small and positive");
      absoluteTolerance = absolute;
      relativeTolerance = relative;
      return this;
    }

    /**
     * Limits an argument, counted from zero. A value outside the range fails the query, so the
     * body, the hooks and the verifier never meet one. NULL is always valid.
     */
    public Builder validRange(int index, Interval range) {
      check(range.hasValues(), "a valid range needs values");
      validRanges.put(index, range.withNull(true));
      return this;
    }

    /** A row of realistic arguments, such as a polygon, that the verifier tries and varies. */
    public Builder sample(@Nullable Object... arguments) {
      samples.add(Collections.unmodifiableList(Arrays.asList(arguments.clone())));
      return this;
    }

    /** Attaches an implies hook that needs no other function. */
    public Builder implies(Function<List<Expr>, Optional<Implication>> hook) {
      return implies((arguments, context) -> hook.apply(arguments));
    }

    /** Attaches an implies hook. */
    public Builder implies(ImpliesHook hook) {
      implies = hook;
      return this;
    }

    /** Attaches a bounds hook. */
    public Builder bounds(BoundsHook hook) {
      bounds = hook;
      return this;
    }

    /** Attaches a propagate hook. */
    public Builder propagate(PropagateHook hook) {
      propagate = hook;
      return this;
    }

    /**
     * Declares that a larger argument never gives a smaller result; bounds and propagate follow
     * from the body. It may give NaN or NULL, or throw, beyond either end of its domain.
     */
    public Builder increasing() {
      direction = 1;
      return this;
    }

    /** Declares that a larger argument never gives a larger result; see {@link #increasing()}. */
    public Builder decreasing() {
      direction = -1;
      return this;
    }

    /** A body from one float to a float. */
    public ScalarFunction ofDouble(DoubleUnaryOperator body) {
      return primitive(1, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.unaryDouble(body));
    }

    /** A body from two floats to a float. */
    public ScalarFunction ofDouble(DoubleBinaryOperator body) {
      return primitive(2, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.binaryDouble(body));
    }

    /** A body from any number of floats to a float. The array is reused: do not keep it. */
    public ScalarFunction ofDoubles(ToDoubleFunction<double[]> body) {
      return primitive(-1, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.doubles(body));
    }

    /** A body from one float to a BOOLEAN. */
    public ScalarFunction ofDoublePredicate(DoublePredicate body) {
      return primitive(1, SqlType.DOUBLE, SqlType.BOOLEAN, Bodies.doublePredicate(body));
    }

    /** A body from any number of floats to a BOOLEAN. The array is reused: do not keep it. */
    public ScalarFunction ofDoublesPredicate(Predicate<double[]> body) {
      return primitive(-1, SqlType.DOUBLE, SqlType.BOOLEAN, Bodies.doublesPredicate(body));
    }

    /** A body from one integer to an integer. */
    public ScalarFunction ofLong(LongUnaryOperator body) {
      return primitive(1, SqlType.BIGINT, SqlType.BIGINT, Bodies.unaryLong(body));
    }

    /** A body from two integers to an integer. */
    public ScalarFunction ofLong(LongBinaryOperator body) {
      return primitive(2, SqlType.BIGINT, SqlType.BIGINT, Bodies.binaryLong(body));
    }

    /** A body from one integer to a BOOLEAN. */
    public ScalarFunction ofLongPredicate(LongPredicate body) {
      return primitive(1, SqlType.BIGINT, SqlType.BOOLEAN, Bodies.longPredicate(body));
    }

    /** A body over boxed values of any types; null is NULL. The list is reused: do not keep it. */
    public ScalarFunction ofRow(Function<List<@Nullable Object>, @Nullable Object> body) {
      return ofBatch(Bodies.boxed(declaredReturnType(), body));
    }

    /** A body over whole batches: the fastest form. */
    public ScalarFunction ofBatch(BatchBody body) {
      Objects.requireNonNull(body);
      return ofPrepared(constants -> body);
    }

    /** A batch body that is made once per query from the call's constant arguments. */
    public ScalarFunction ofPrepared(Function<Constants, BatchBody> prepare) {
      preparation = prepare;
      bodyMayReturnNull = true;
      return build();
    }

    /** Ends a chain that {@link ScalarFunction#wrap} began, keeping the wrapped body. */
    public ScalarFunction build() {
      int count = argumentTypes.size();
      declaredReturnType();
      check(preparation != null, "it has no body");
      check(!varargs || count > 0, "varargs needs an argument to repeat");
      check(
          argumentNames.isEmpty() || argumentNames.size() == count,
          "it needs one name for each argument type");
      check(
          direction == 0 || (count == 1 && !varargs),
          "only a function of one argument can be increasing or decreasing");
      for (Map.Entry<Integer, Interval> range : validRanges.entrySet()) {
        int index = range.getKey();
        check(index >= 0 && index < count, "a valid range is for no argument");
        range.setValue(IntervalCasts.align(range.getValue(), argumentTypes.get(index).widest()));
      }
      ScalarFunction function = new ScalarFunction(this);
      for (List<@Nullable Object> sample : samples) {
        function.checkCount(sample.size());
        for (int index = 0; index < sample.size(); index++) {
          Cell.argument(function.argumentType(index), sample.get(index));
        }
      }
      return function;
    }

    private ScalarFunction primitive(int count, SqlType argument, SqlType result, BatchBody body) {
      check(!calledOnNull, "a primitive body cannot see NULL; use ofRow or ofBatch");
      check(
          count < 0 || (argumentTypes.size() == count && !varargs),
          "the body takes " + count + " argument(s), but args() declares " + argumentTypes);
      check(
          argumentTypes.stream().allMatch(type -> type.widest() == argument),
          "the body takes " + argument + ", but args() declares " + argumentTypes);
      check(
          declaredReturnType().widest() == result,
          "the body gives " + result + ", but returns() declares " + returnType);
      preparation = constants -> body;
      bodyMayReturnNull = false;
      return build();
    }

    private SqlType declaredReturnType() {
      check(returnType != null, "it has no return type; call returns()");
      return Objects.requireNonNull(returnType);
    }

    private void check(boolean condition, String problem) {
      if (!condition) {
        throw new IllegalArgumentException("Function " + name + ": " + problem);
      }
    }
  }
}
