/// File access: a folder on this machine, and what reading a remote store needs.
@NullMarked
package dev.isinglass.storage.file;

import org.jspecify.annotations.NullMarked;
