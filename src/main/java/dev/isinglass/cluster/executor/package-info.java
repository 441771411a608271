/// The engine within an executor: it runs one fragment for each task.
@NullMarked
package dev.isinglass.cluster.executor;

import org.jspecify.annotations.NullMarked;
