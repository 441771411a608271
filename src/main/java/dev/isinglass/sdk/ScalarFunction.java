package dev.isinglass.sdk;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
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
  private final Definition definition;
  private final SqlType returnType;
  private final Hooks hooks;

  private ScalarFunction(Definition definition) {
    this.definition = definition;
    returnType = definition.declaredReturnType();
    definition.samples.forEach(this::boxed);
    hooks = new Hooks(this);
  }

  /** Starts a function. The name is letters, digits and underscores; case does not matter. */
  public static Builder named(String name) {
    return new Builder(new Definition(name));
  }

  /** Starts from an existing function, to attach hooks to it; end with {@link Builder#build()}. */
  public static Builder wrap(ScalarFunction function) {
    return new Builder(new Definition(function.definition));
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
    return argumentTypes().get(definition.declaredIndex(index));
  }

  /** The name of a call's argument; {@code arg1} and so on if none was declared. */
  public String argumentName(int index) {
    return definition.argumentNames.isEmpty()
        ? "arg" + (index + 1)
        : definition.argumentNames.get(definition.declaredIndex(index));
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

  /** Whether some argument has a {@linkplain Builder#validRange valid range}. */
  public boolean hasValidRange() {
    return !definition.validRanges.isEmpty();
  }

  /** The body as it was passed to the builder. */
  public WrittenBody writtenBody() {
    return Objects.requireNonNull(definition.written);
  }

  /**
   * The body for one call in one query, as the server runs it. A plugin has no need of it.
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
    List<@Nullable Object> row = boxed(Arrays.asList(arguments));
    return evaluate(bind(row), row);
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

  /** A row of arguments, each in the Java class of its type. */
  List<@Nullable Object> boxed(List<@Nullable Object> arguments) {
    checkCount(arguments.size());
    List<@Nullable Object> row = new ArrayList<>();
    for (Object argument : arguments) {
      row.add(argument == null ? null : argumentType(row.size()).box(argument));
    }
    return row;
  }

  Definition definition() {
    return definition;
  }

  Hooks hooks() {
    return hooks;
  }

  /** Collects a function's parts. A method whose name starts with {@code of} ends the chain. */
  public static final class Builder {
    private final Definition draft;

    private Builder(Definition draft) {
      this.draft = draft;
    }

    /** Gives a wrapped function another name. */
    public Builder renamed(String newName) {
      draft.name = Definition.checkName(newName);
      return this;
    }

    /** Further names for the same function. */
    public Builder aliases(String... names) {
      draft.aliases = Arrays.stream(names).map(Definition::checkName).toList();
      return this;
    }

    /** A sentence for the list of functions. */
    public Builder description(String text) {
      draft.description = Objects.requireNonNull(text);
      return this;
    }

    /** The argument types. SQL widens narrower numbers to them. */
    public Builder args(SqlType... types) {
      draft.argumentTypes = List.of(types);
      return this;
    }

    /** One name for each argument type. */
    public Builder argNames(String... names) {
      draft.argumentNames = List.of(names);
      return this;
    }

    /** Lets the last argument appear one or more times. */
    public Builder varargs() {
      draft.varargs = true;
      return this;
    }

    /** The type of the result. A plain DECIMAL is DECIMAL(38, 9). */
    public Builder returns(SqlType type) {
      draft.returnType = type;
      return this;
    }

    /** A DECIMAL result with so many digits, and so many of them after the point. */
    public Builder returnsDecimal(int digits, int fractionDigits) {
      draft.check(
          digits >= 1 && digits <= 38 && fractionDigits >= 0 && fractionDigits <= digits,
          "a DECIMAL has 1 to 38 digits, and no more than that after the point");
      draft.precision = digits;
      draft.scale = fractionDigits;
      return returns(SqlType.DECIMAL);
    }

    /** When equal arguments give equal results; {@link Volatility#IMMUTABLE} unless stated. */
    public Builder volatility(Volatility kind) {
      draft.volatility = Objects.requireNonNull(kind);
      return this;
    }

    /** Passes NULL arguments to the body and the hooks, which must then account for them. */
    public Builder calledOnNull() {
      draft.calledOnNull = true;
      return this;
    }

    /**
     * How far a float result may lie from what the hooks reason about: {@code absolute + relative *
     * |result|}. One rounded operation needs none; a longer body does.
     */
    public Builder tolerance(double absolute, double relative) {
      draft.check(
          absolute >= 0 && relative >= 0 && relative < 1, "a tolerance is small and positive");
      draft.absoluteTolerance = absolute;
      draft.relativeTolerance = relative;
      return this;
    }

    /**
     * Limits an argument, counted from zero. A value outside the range fails the query, so the
     * body, the hooks and the verifier never meet one. NULL is always valid.
     */
    public Builder validRange(int index, Interval range) {
      draft.check(range.hasValues(), "a valid range needs values");
      draft.validRanges.put(index, range);
      return this;
    }

    /** A row of realistic arguments, such as a polygon, that the verifier tries and varies. */
    public Builder sample(@Nullable Object... arguments) {
      draft.samples.add(Collections.unmodifiableList(Arrays.asList(arguments.clone())));
      return this;
    }

    /** Attaches an implies hook that needs no other function. */
    public Builder implies(Function<List<Expr>, Optional<Implication>> hook) {
      return implies((arguments, context) -> hook.apply(arguments));
    }

    /** Attaches an implies hook. */
    public Builder implies(ImpliesHook hook) {
      draft.implies = hook;
      return this;
    }

    /** Attaches a bounds hook. */
    public Builder bounds(BoundsHook hook) {
      draft.bounds = hook;
      return this;
    }

    /** Attaches a propagate hook. */
    public Builder propagate(PropagateHook hook) {
      draft.propagate = hook;
      return this;
    }

    /**
     * Declares that a larger argument never gives a smaller result; bounds and propagate follow
     * from the body. It may give NaN or NULL, or throw, beyond either end of its domain, but not
     * inside it. A body that rounding makes dip declares a {@link #tolerance}.
     */
    public Builder increasing() {
      draft.direction = 1;
      return this;
    }

    /** Declares that a larger argument never gives a larger result; see {@link #increasing()}. */
    public Builder decreasing() {
      draft.direction = -1;
      return this;
    }

    /** A body from one float to a float. */
    public ScalarFunction ofDouble(DoubleUnaryOperator body) {
      note(WrittenBody.Form.NUMBERS, DoubleUnaryOperator.class, body);
      return primitive(1, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.unaryDouble(body));
    }

    /** A body from two floats to a float. */
    public ScalarFunction ofDouble(DoubleBinaryOperator body) {
      note(WrittenBody.Form.NUMBERS, DoubleBinaryOperator.class, body);
      return primitive(2, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.binaryDouble(body));
    }

    /** A body from any number of floats to a float. The array is reused: do not keep it. */
    public ScalarFunction ofDoubles(ToDoubleFunction<double[]> body) {
      note(WrittenBody.Form.ARRAY, ToDoubleFunction.class, body);
      return primitive(-1, SqlType.DOUBLE, SqlType.DOUBLE, Bodies.doubles(body));
    }

    /** A body from one float to a BOOLEAN. */
    public ScalarFunction ofDoublePredicate(DoublePredicate body) {
      note(WrittenBody.Form.NUMBERS, DoublePredicate.class, body);
      return primitive(1, SqlType.DOUBLE, SqlType.BOOLEAN, Bodies.doublePredicate(body));
    }

    /** A body from any number of floats to a BOOLEAN. The array is reused: do not keep it. */
    public ScalarFunction ofDoublesPredicate(Predicate<double[]> body) {
      note(WrittenBody.Form.ARRAY, Predicate.class, body);
      return primitive(-1, SqlType.DOUBLE, SqlType.BOOLEAN, Bodies.doublesPredicate(body));
    }

    /** A body from one integer to an integer. */
    public ScalarFunction ofLong(LongUnaryOperator body) {
      note(WrittenBody.Form.NUMBERS, LongUnaryOperator.class, body);
      return primitive(1, SqlType.BIGINT, SqlType.BIGINT, Bodies.unaryLong(body));
    }

    /** A body from two integers to an integer. */
    public ScalarFunction ofLong(LongBinaryOperator body) {
      note(WrittenBody.Form.NUMBERS, LongBinaryOperator.class, body);
      return primitive(2, SqlType.BIGINT, SqlType.BIGINT, Bodies.binaryLong(body));
    }

    /** A body from one integer to a BOOLEAN. */
    public ScalarFunction ofLongPredicate(LongPredicate body) {
      note(WrittenBody.Form.NUMBERS, LongPredicate.class, body);
      return primitive(1, SqlType.BIGINT, SqlType.BOOLEAN, Bodies.longPredicate(body));
    }

    /** A body over boxed values of any types; null is NULL. The list is reused: do not keep it. */
    public ScalarFunction ofRow(Function<List<@Nullable Object>, @Nullable Object> body) {
      note(WrittenBody.Form.ROW, Function.class, body);
      BatchBody batch = Bodies.boxed(draft.declaredReturnType(), body);
      return general(constants -> batch);
    }

    /** A body over whole batches: the fastest form. */
    public ScalarFunction ofBatch(BatchBody body) {
      note(WrittenBody.Form.BATCH, BatchBody.class, Objects.requireNonNull(body));
      return general(constants -> body);
    }

    /** A batch body that is made once per query from the call's constant arguments. */
    public ScalarFunction ofPrepared(Function<Constants, BatchBody> prepare) {
      note(WrittenBody.Form.PREPARED, Function.class, prepare);
      return general(prepare);
    }

    /** Ends a chain that {@link ScalarFunction#wrap} began, keeping the wrapped body. */
    public ScalarFunction build() {
      return new ScalarFunction(draft.completed());
    }

    private void note(WrittenBody.Form form, Class<?> type, Object code) {
      draft.written = new WrittenBody(form, type, code);
    }

    private ScalarFunction general(Function<Constants, BatchBody> prepare) {
      draft.preparation = prepare;
      draft.bodyMayReturnNull = true;
      return build();
    }

    private ScalarFunction primitive(int count, SqlType argument, SqlType result, BatchBody body) {
      draft.setPrimitiveBody(count, argument, result, body);
      return build();
    }
  }
}
