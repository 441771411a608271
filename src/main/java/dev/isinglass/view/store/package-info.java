/// What is kept of views in the state folder.
@NullMarked
package dev.isinglass.view.store;

import org.jspecify.annotations.NullMarked;
