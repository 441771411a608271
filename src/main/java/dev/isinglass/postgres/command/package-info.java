/// Tells the commands of a session, such as SET and FETCH, from the engine's SQL.
@NullMarked
package dev.isinglass.postgres.command;

import org.jspecify.annotations.NullMarked;
