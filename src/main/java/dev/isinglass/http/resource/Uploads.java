package dev.isinglass.http.resource;

import dev.isinglass.http.problem.Problem;
import dev.isinglass.http.problem.ProblemException;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/// Reads a request's body up to a limit.
final class Uploads {
  private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 16;

  private Uploads() {}

  /// @param declared the `Content-Length`, by which a body is refused before it is read
  /// @throws ProblemException 413, if the body is longer than `limit`
  static byte[] read(InputStream body, @Nullable Long declared, long limit, String setting)
      throws IOException {
    int most = (int) Math.min(limit, LARGEST_ARRAY);
    if (declared == null || declared <= most) {
      byte[] bytes = body.readNBytes(most + 1);
      if (bytes.length <= most) {
        return bytes;
      }
    }
    throw new ProblemException(Problem.tooLarge("The body", most, setting));
  }
}
