/// The relations and functions of `pg_catalog`, made from the engine's state.
@NullMarked
package dev.isinglass.postgres.catalog;

import org.jspecify.annotations.NullMarked;
