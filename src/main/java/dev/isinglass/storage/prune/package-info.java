/// Decides from statistics which files, row groups and pages a filter can match.
@NullMarked
package dev.isinglass.storage.prune;

import org.jspecify.annotations.NullMarked;
