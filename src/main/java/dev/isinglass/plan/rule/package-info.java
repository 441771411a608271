/// How Calcite's rules and programs are written and run here.
@NullMarked
package dev.isinglass.plan.rule;

import org.jspecify.annotations.NullMarked;
