/// The service's configuration.
@NullMarked
package dev.isinglass.http.settings;

import org.jspecify.annotations.NullMarked;
