package dev.isinglass.http.monitor;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/// Up from when the port opens until the server begins to drain. A full queue is not down: taking a
/// busy server out of service would only move its load to the others.
@Singleton
@Readiness
public class ReadinessCheck implements HealthCheck {
  private volatile boolean draining;

  public void beginDraining() {
    draining = true;
  }

  @Override
  public HealthCheckResponse call() {
    return HealthCheckResponse.named("queries").status(!draining).build();
  }
}
