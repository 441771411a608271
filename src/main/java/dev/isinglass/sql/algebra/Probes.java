package dev.isinglass.sql.algebra;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.expr.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/// What a statement must learn before it can be planned: the values that a PIVOT makes columns of.
///
/// Planning stops at the first question that has no answer, and gives the plan of that question.
/// Whoever runs it gives the [#answer] and plans again; the questions come in the same order, and
/// so do the seeds of samples.
public final class Probes {
  private final boolean answerable;
  private final List<List<Expr.Literal>> answers = new ArrayList<>();
  private final long seed = ThreadLocalRandom.current().nextLong();
  private int questions;
  private int seeds;

  /// Ends the binding of a statement.
  public static final class Unanswered extends RuntimeException {
    private final transient LogicalNode question;

    private Unanswered(LogicalNode question) {
      super(null, null, false, false);
      this.question = question;
    }

    public LogicalNode question() {
      return question;
    }
  }

  /// @param answerable whether anyone will run a question's plan
  public Probes(boolean answerable) {
    this.answerable = answerable;
  }

  /// The one column of these rows.
  ///
  /// @throws Unanswered if they are yet to be read
  public List<Expr.Literal> values(LogicalNode question) {
    if (!answerable) {
      throw new IsinglassException(
          ErrorCode.UNSUPPORTED, "A PIVOT here must list its values, with IN (value, …)");
    }
    if (questions++ < answers.size()) {
      return answers.get(questions - 1);
    }
    throw new Unanswered(question);
  }

  /// For a sample that has no seed of its own.
  public long nextSeed() {
    return seed + seeds++;
  }

  /// Whether the last plan is a question's, and not the statement's.
  public boolean awaitsAnswer() {
    return questions > answers.size();
  }

  public void answer(List<Expr.Literal> values) {
    answers.add(values);
  }

  void restart() {
    questions = 0;
    seeds = 0;
  }
}
