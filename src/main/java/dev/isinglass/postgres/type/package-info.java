/// PostgreSQL's types, and their text and binary forms.
@NullMarked
package dev.isinglass.postgres.type;

import org.jspecify.annotations.NullMarked;
