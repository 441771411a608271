package dev.isinglass.storage.s3;

import com.google.common.base.Throwables;
import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.file.FileStore;
import dev.isinglass.storage.file.MalformedFileException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.exception.AwsServiceException;

/// Words a request's failure. Of a store's answer only the status and the code are repeated, since
/// its message may quote the request, and with that a key or a signature.
record BucketFailures(String bucket, BucketSettings settings) {
  /// Whether the same request may succeed in a moment.
  static boolean mayPass(Exception failure) {
    if (failure instanceof AwsServiceException refusal) {
      int status = refusal.statusCode();
      return (status >= 500 && status != 501)
          || status == 408
          || status == 429
          || refusal.isThrottlingException()
          || code(refusal).equals("RequestTimeout");
    }
    return !isCausedBy(failure, CertificateException.class) && !lacksCredentials(failure);
  }

  static IsinglassException badFile(String path, String reason) {
    return MalformedFileException.naming(path, new MalformedFileException(reason));
  }

  IsinglassException unavailable(String reason) {
    return new IsinglassException(
        ErrorCode.UNAVAILABLE, "Cannot read the bucket " + bucket + ": " + reason);
  }

  /// `BAD_FILE` if one file is at fault, and otherwise `UNAVAILABLE`.
  ///
  /// @param path of the file that was asked for; null for a listing
  IsinglassException explain(Exception failure, @Nullable String path, int attempts) {
    String after = attempts > 1 ? ", after " + attempts + " attempts" : "";
    if (!(failure instanceof AwsServiceException refusal)) {
      return unavailable(unanswered(failure) + after);
    }
    String ofFile = ofFile(refusal);
    if (path != null && ofFile != null) {
      return badFile(path, ofFile);
    }
    return unavailable(
        "%s (%s)%s"
            .formatted(
                ofBucket(refusal), (refusal.statusCode() + " " + code(refusal)).strip(), after));
  }

  private static @Nullable String ofFile(AwsServiceException refusal) {
    return switch (code(refusal)) {
      case "NoSuchKey" -> FileStore.GONE;
      case "AccessDenied" -> "permission is denied";
      case "InvalidObjectState" -> "it is archived, and must be restored first";
      default ->
          refusal.statusCode() == 412 || refusal.statusCode() == 416 ? FileStore.CHANGED : null;
    };
  }

  private String ofBucket(AwsServiceException refusal) {
    int status = refusal.statusCode();
    Optional<String> region =
        Optional.ofNullable(refusal.awsErrorDetails())
            .map(details -> details.sdkHttpResponse())
            .flatMap(response -> response.firstMatchingHeader("x-amz-bucket-region"))
            .filter(name -> name.matches("[\\w-]{1,40}") && !name.equals(settings.region()));
    if (region.isPresent() && (status / 100 == 3 || status == 400)) {
      return "it is in the region " + region.get() + "; set isinglass.s3.region";
    }
    return switch (code(refusal)) {
      case "NoSuchBucket" -> "there is no such bucket";
      case "InvalidAccessKeyId" -> "the store does not know the access key";
      case "SignatureDoesNotMatch" -> "the secret key is not that of the access key";
      case "ExpiredToken" -> "the credentials have expired";
      case "RequestTimeTooSkewed" -> "this machine's clock and the store's differ too much";
      case "AuthorizationHeaderMalformed", "PermanentRedirect" ->
          "it is not in the region " + settings.region() + "; set isinglass.s3.region";
      case "SlowDown" -> "the store is throttling requests";
      default ->
          switch (status) {
            case 401, 403 -> "access is denied with " + settings.credentials();
            case 429 -> "the store is throttling requests";
            default -> status >= 500 ? "the store failed" : "the store refused the request";
          };
    };
  }

  private String unanswered(Exception failure) {
    if (lacksCredentials(failure)) {
      return "the default chain found no credentials";
    }
    if (isCausedBy(failure, CertificateException.class)) {
      return "the store's certificate is not trusted, or is for another host";
    }
    Throwable root = Throwables.getRootCause(failure);
    return switch (root) {
      case UnknownHostException _ -> "the store's host name is not known";
      case SocketTimeoutException _ ->
          "the store was silent for " + settings.timeout().toMillis() + " ms";
      case IOException _ -> "the store cannot be reached (" + root.getMessage() + ")";
      default -> "its answer is cut short, or not that of an S3 store";
    };
  }

  private static boolean lacksCredentials(Exception failure) {
    return String.valueOf(failure.getMessage()).startsWith("Unable to load credentials");
  }

  private static boolean isCausedBy(Exception failure, Class<? extends Exception> kind) {
    return Throwables.getCausalChain(failure).stream().anyMatch(kind::isInstance);
  }

  private static String code(AwsServiceException refusal) {
    String code = refusal.awsErrorDetails() == null ? null : refusal.awsErrorDetails().errorCode();
    return code != null && code.matches("[A-Za-z.]{1,60}") ? code : "";
  }
}
