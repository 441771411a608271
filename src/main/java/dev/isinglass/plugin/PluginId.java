package dev.isinglass.plugin;

/// Which code a function came from, as reports record it.
///
/// @param sha256 of the jar, in hex; empty for a plugin that was handed over as an object
public record PluginId(String name, String version, String sha256) {}
