/**
 * What plugin authors compile against: functions, their planner hooks, and a verifier for both.
 *
 * <p>Start at {@link dev.isinglass.sdk.Plugin} and {@link dev.isinglass.sdk.ScalarFunction}. The
 * package needs Java 17 and nothing else.
 */
@NullMarked
package dev.isinglass.sdk;

import org.jspecify.annotations.NullMarked;
