package dev.isinglass.offload.device;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/// One input of an equi-join.
///
/// @param validity clear for each row that matches nothing, because a part of its key is NULL
/// @param keepUnmatched whether a row without a partner still gives a pair, as in an outer join
public record MatchSide(Keys keys, @Nullable MemorySegment validity, boolean keepUnmatched) {}
