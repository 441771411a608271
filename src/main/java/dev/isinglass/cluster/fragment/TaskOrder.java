package dev.isinglass.cluster.fragment;

import dev.isinglass.storage.TableShare;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What one task is to do.
///
/// @param fragment the name under which its [Fragment] is published
/// @param plugins the hashes of the jars that it needs, under which they are published
/// @param number its place in its stage
/// @param share what the fragment's scan reads, if it has one
public record TaskOrder(
    String fragment, List<String> plugins, int number, @Nullable TableShare share) {}
