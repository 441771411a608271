package dev.isinglass.sdk;

/**
 * A function's body as its author passed it to the builder. The server reads it to derive hooks; a
 * plugin has no need of it.
 *
 * @param form what the code is given
 * @param type the functional interface through which it is called
 * @param code the lambda or other object
 */
public record WrittenBody(Form form, Class<?> type, Object code) {
  /** What a body is given. */
  public enum Form {
    /** One or two primitive numbers. */
    NUMBERS,
    /** An array of doubles. */
    ARRAY,
    /** A list of boxed values. */
    ROW,
    /** Views and a writer; see {@link BatchBody}. */
    BATCH,
    /** The {@link Constants}, from which it makes a {@link BatchBody}. */
    PREPARED
  }
}
