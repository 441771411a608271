/// Arrow IPC files and streams.
@NullMarked
package dev.isinglass.storage.arrow;

import org.jspecify.annotations.NullMarked;
