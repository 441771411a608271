package org.example.plugin;

import dev.isinglass.sdk.Verifier;
import org.junit.jupiter.api.Test;

class ExamplePluginTest {
  @Test
  void hooksAgreeWithTheirFunctions() {
    Verifier.assertSound(new ExamplePlugin());
  }
}
