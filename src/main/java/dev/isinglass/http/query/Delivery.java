package dev.isinglass.http.query;

import dev.isinglass.http.format.Outlet;

/// Carries one result to its client. Used by the query's thread.
abstract class Delivery extends Outlet {
  /// Names the body's type, before any of it is written.
  abstract void begin(String contentType);

  /// Marks the end of a batch: a good moment to send what is ready.
  void endBatch() {}

  /// From now on writes do not wait for the client. Any thread may call this.
  void stopWaiting() {}

  /// Whether the client has been told 200, so that a failure can no longer be a status.
  boolean isCommitted() {
    return false;
  }

  /// Drops all that was written, unless some of it has been sent.
  boolean retract() {
    return false;
  }

  /// Sends the rest, and ends the response as a whole one.
  abstract void complete();

  /// Gives up. If committed, sends what is written and then breaks the connection.
  abstract void abandon();
}
