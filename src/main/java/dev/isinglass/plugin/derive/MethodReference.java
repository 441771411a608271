package dev.isinglass.plugin.derive;

import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandleInfo;

/// A method as a call names it.
record MethodReference(Dispatch dispatch, Class<?> owner, String name, MethodTypeDesc descriptor) {
  enum Dispatch {
    STATIC,
    /// By the receiver's class.
    VIRTUAL,
    /// A constructor, or a call through `super`.
    SPECIAL,
    /// A reference to a constructor, which makes the object too.
    CONSTRUCTING;

    /// @param kind a method handle's reference kind
    static Dispatch ofHandle(int kind) {
      return switch (kind) {
        case MethodHandleInfo.REF_invokeStatic -> STATIC;
        case MethodHandleInfo.REF_invokeSpecial -> SPECIAL;
        case MethodHandleInfo.REF_newInvokeSpecial -> CONSTRUCTING;
        default -> VIRTUAL;
      };
    }
  }

  @Override
  public String toString() {
    return owner.getSimpleName() + "." + name;
  }
}
