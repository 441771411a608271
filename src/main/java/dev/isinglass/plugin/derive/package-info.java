/// Works out a function's hooks from its bytecode.
///
/// [BodyReader] runs the body on symbols ([BytecodeWalk]), which gives a graph of [Term]s. A
/// [Formula] is that graph as a flat program over ranges, and [DerivedHooks] asks it. The formula
/// only bounds: the real body always computes.
@NullMarked
package dev.isinglass.plugin.derive;

import org.jspecify.annotations.NullMarked;
