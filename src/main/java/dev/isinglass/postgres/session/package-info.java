/// What a client does once it has logged in: statements, portals, transactions and settings.
@NullMarked
package dev.isinglass.postgres.session;

import org.jspecify.annotations.NullMarked;
