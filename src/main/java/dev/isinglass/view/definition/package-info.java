/// The statements that define views, functions and comments, and their parser.
@NullMarked
package dev.isinglass.view.definition;

import org.jspecify.annotations.NullMarked;
