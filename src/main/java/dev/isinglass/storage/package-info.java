/// Tables, their files and statistics, and reading them.
@NullMarked
package dev.isinglass.storage;

import org.jspecify.annotations.NullMarked;
