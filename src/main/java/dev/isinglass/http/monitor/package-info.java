/// Metrics, the log line of each query, and readiness.
@NullMarked
package dev.isinglass.http.monitor;

import org.jspecify.annotations.NullMarked;
