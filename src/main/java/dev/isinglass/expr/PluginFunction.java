package dev.isinglass.expr;

import dev.isinglass.plugin.InstalledFunction;
import dev.isinglass.sdk.Volatility;
import java.util.List;

/// One overload of a plugin's function, as something to call.
public record PluginFunction(InstalledFunction installed) implements Callee {
  /// The function that a call runs, for which [Exprs#isPluginCall] holds.
  public static InstalledFunction of(Expr.Call call) {
    return ((PluginFunction) call.function()).installed;
  }

  /// The signature, which no other overload has.
  @Override
  public String key() {
    return installed.toString();
  }

  @Override
  public String sqlName() {
    return installed.name();
  }

  @Override
  public boolean isVolatile() {
    return installed.function().volatility() == Volatility.VOLATILE;
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return true;
  }

  @Override
  public int cost(Expr.Call call) {
    return Traits.COSTLY;
  }

  @Override
  public List<Expr> strictArguments(Expr.Call call) {
    return installed.function().isCalledOnNull() ? List.of() : call.args();
  }
}
