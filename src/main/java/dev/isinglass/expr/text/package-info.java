/// The functions of text and binary strings.
@NullMarked
package dev.isinglass.expr.text;

import org.jspecify.annotations.NullMarked;
