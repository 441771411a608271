package org.example.geo;

import dev.isinglass.sdk.Verifier;
import org.junit.jupiter.api.Test;

class GeoPluginTest {
  @Test
  void hooksAgreeWithTheirFunctions() {
    Verifier.assertSound(new GeoPlugin());
  }
}
