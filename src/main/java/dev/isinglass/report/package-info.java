/// The decision records of a query.
@NullMarked
package dev.isinglass.report;

import org.jspecify.annotations.NullMarked;
