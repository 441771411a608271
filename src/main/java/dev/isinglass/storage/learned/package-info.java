/// Statistics that are learned by reading files, and their place in the state folder.
@NullMarked
package dev.isinglass.storage.learned;

import org.jspecify.annotations.NullMarked;
