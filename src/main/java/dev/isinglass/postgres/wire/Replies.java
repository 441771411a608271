package dev.isinglass.postgres.wire;

import java.io.IOException;
import java.util.List;

/// Writes the server's messages, but for those that hold rows. Nothing leaves before [#flush].
public record Replies(ClientLink link, BackendBuffer buffer) {
  /// The messages that are only their type.
  public enum Signal {
    PARSE_COMPLETE('1'),
    BIND_COMPLETE('2'),
    CLOSE_COMPLETE('3'),
    NO_DATA('n'),
    PORTAL_SUSPENDED('s'),
    EMPTY_QUERY('I');

    private final char type;

    Signal(char type) {
      this.type = type;
    }
  }

  public Replies(ClientLink link) {
    this(link, new BackendBuffer());
  }

  public void signal(Signal signal) {
    buffer.begin(signal.type).end();
  }

  /// Answers a request for encryption, with a bare letter.
  public void encryption(boolean agreed) throws IOException {
    link.write(new byte[] {(byte) (agreed ? 'S' : 'N')}, 1);
  }

  /// Says that only version 3.0 is spoken, and none of these extensions.
  public void negotiateVersion(int version, List<String> unknownOptions) {
    buffer.begin('v').int32(version).int32(unknownOptions.size());
    unknownOptions.forEach(buffer::text);
    buffer.end();
  }

  public void askForPassword() {
    buffer.begin('R').int32(3).end();
  }

  public void authenticated() {
    buffer.begin('R').int32(0).end();
  }

  public void cancelKey(int process, int secret) {
    buffer.begin('K').int32(process).int32(secret).end();
  }

  public void parameterStatus(String name, String value) {
    buffer.begin('S').text(name).text(value).end();
  }

  public void parameterTypes(List<Integer> oids) {
    buffer.begin('t').int16(oids.size());
    oids.forEach(buffer::int32);
    buffer.end();
  }

  public void complete(String tag) {
    buffer.begin('C').text(tag).end();
  }

  public void ready(char transactionStatus) {
    buffer.begin('Z').put(transactionStatus).end();
  }

  public void warning(SqlState state, String message) {
    report('N', "WARNING", state, message).put(0).end();
  }

  /// Reports a failure; a fatal one ends the connection.
  public void error(SqlStateException failure, boolean fatal) {
    report('E', fatal ? "FATAL" : "ERROR", failure.state(), String.valueOf(failure.getMessage()));
    if (!failure.detail().isEmpty()) {
      buffer.put('D').text(failure.detail());
    }
    if (!failure.routine().isEmpty()) {
      buffer.put('R').text(failure.routine());
    }
    if (failure.position() > 0) {
      buffer.put('P').text(Integer.toString(failure.position()));
    }
    buffer.put(0).end();
  }

  public void flush() throws IOException {
    buffer.sendTo(link);
  }

  private BackendBuffer report(char type, String severity, SqlState state, String message) {
    buffer.begin(type).put('S').text(severity).put('V').text(severity);
    return buffer.put('C').text(state.code()).put('M').text(message);
  }
}
