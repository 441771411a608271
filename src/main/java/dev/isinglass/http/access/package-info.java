/// Who may call what: tokens, roles, and the Host and Origin checks.
@NullMarked
package dev.isinglass.http.access;

import org.jspecify.annotations.NullMarked;
