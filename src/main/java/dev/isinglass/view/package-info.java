/// Views, materialized views, comments, and the tables that describe them all.
@NullMarked
package dev.isinglass.view;

import org.jspecify.annotations.NullMarked;
