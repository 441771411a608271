package dev.isinglass.postgres.catalog;

import java.util.List;

/// What a statement can learn of its session.
///
/// @param process the number by which its queries are cancelled
public record SessionFacts(String user, int process, List<SettingValue> settings) {
  public record SettingValue(String name, String value, String description) {}
}
