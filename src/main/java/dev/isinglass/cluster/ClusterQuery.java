package dev.isinglass.cluster;

import dev.isinglass.cluster.fragment.Fragment;
import dev.isinglass.exec.QueryContext;
import dev.isinglass.plan.OffloadRule;
import dev.isinglass.plugin.Functions;

/// What the cluster needs to know of a query besides its plan.
///
/// @param functions the query's lease, so that executors get the plugins as they were at its start
/// @param offload the server's own rule, for the operators that stay
public record ClusterQuery(
    String id,
    ClusterMode mode,
    Fragment.Options options,
    Functions functions,
    OffloadRule offload,
    QueryContext context) {}
