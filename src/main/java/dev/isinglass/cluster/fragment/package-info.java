/// The plain values that pass between the server and the executors.
@NullMarked
package dev.isinglass.cluster.fragment;

import org.jspecify.annotations.NullMarked;
