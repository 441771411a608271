/// What the writers of the state folder share.
@NullMarked
package dev.isinglass.state;

import org.jspecify.annotations.NullMarked;
