package dev.isinglass.http.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/// The admin token that the server makes for itself when none is configured.
public final class AdminTokenFile {
  private static final SecureRandom RANDOM = new SecureRandom();

  private AdminTokenFile() {}

  public static Path in(Path stateFolder) {
    return stateFolder.resolve("admin.token");
  }

  static String readOrCreate(Path stateFolder) throws IOException {
    Path file = in(Files.createDirectories(stateFolder));
    String stored = Files.exists(file) ? Files.readString(file).strip() : "";
    if (!stored.isEmpty()) {
      return stored;
    }
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    String token = HexFormat.of().formatHex(secret);
    Path draft =
        Files.createTempFile(
            stateFolder,
            "admin",
            ".tmp",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    Files.writeString(draft, token + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    return token;
  }
}
