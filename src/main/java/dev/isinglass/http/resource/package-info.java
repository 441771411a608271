/// The routes that describe and manage the service.
@NullMarked
package dev.isinglass.http.resource;

import org.jspecify.annotations.NullMarked;
