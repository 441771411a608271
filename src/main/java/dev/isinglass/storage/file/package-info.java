/// File access, behind interfaces that an object store could implement too.
@NullMarked
package dev.isinglass.storage.file;

import org.jspecify.annotations.NullMarked;
