package dev.isinglass.http.lifecycle;

import io.quarkus.runtime.configuration.ConfigurationException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/// Keeps a second server out of a state folder, where it would overwrite the first one's plugins
/// and delete its spill files. The system releases the lock however the process ends.
record StateLock(FileChannel channel) implements AutoCloseable {
  static StateLock take(Path state) throws IOException {
    Path file = Files.createDirectories(state).resolve("server.lock");
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock() == null) {
      channel.close();
      throw new ConfigurationException(
          "Another server is using the state folder "
              + state
              + "; stop it, or give this one its own with --state");
    }
    return new StateLock(channel);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
