/// A made-up archive of ocean observations, to try the service on.
@NullMarked
package dev.isinglass.demo;

import org.jspecify.annotations.NullMarked;
