package dev.isinglass.bench;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.apache.arrow.vector.ipc.ArrowReader;

/// A Python script that takes requests of its own in place of SQL, and answers each with a number.
/// Starting Python and importing its modules are not timed.
final class PythonPeer implements Contender, AutoCloseable {
  private final Duck duck;
  private final Process python;
  private final BufferedWriter requests;
  private final BufferedReader answers;

  /// @param duck turns a number into Arrow
  PythonPeer(String script, Path data, Duck duck) throws IOException {
    this(script, List.of(data.toString()), duck);
  }

  PythonPeer(String script, List<String> arguments, Duck duck) throws IOException {
    this.duck = duck;
    ProcessBuilder command =
        new ProcessBuilder(
            System.getProperty("bench.python", "python3"), "-c", Script.text(script));
    command.command().addAll(arguments);
    this.python = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    this.requests = python.outputWriter(StandardCharsets.UTF_8);
    this.answers = python.inputReader(StandardCharsets.UTF_8);
  }

  @Override
  public ArrowReader query(String request) throws Exception {
    return duck.query("SELECT " + Long.parseLong(ask(request)[0]) + "::BIGINT");
  }

  @Override
  public double time(String request) throws IOException {
    return Double.parseDouble(ask(request)[Race.IN_PROCESS ? 2 : 1]);
  }

  private String[] ask(String request) throws IOException {
    requests.write(request + "\n");
    requests.flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("The script has ended; --python must have the modules that it imports");
    }
    return answer.split(" ", -1);
  }

  @Override
  public void close() {
    python.destroy();
  }
}
