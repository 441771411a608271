package dev.isinglass.storage.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.storage.Tables;
import dev.isinglass.storage.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WaitingTest {
  @Test
  void theWorkOutlivesAWaitThatIsGivenUp() {
    CompletableFuture<String> gate = new CompletableFuture<>();
    CompletableFuture<Boolean> finished = new CompletableFuture<>();
    Waiting impatient =
        _ -> {
          throw new IsinglassException(ErrorCode.TIMEOUT, "Too late");
        };
    assertThatThrownBy(() -> impatient.await(() -> finished.complete(gate.join().isEmpty())))
        .hasMessage("Too late");
    gate.complete("");
    assertThat(finished.join()).isTrue();
  }

  @Test
  void aQueryHearsHowLongItsFilesTook(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("t.csv"), "a\n1\n");
    AtomicLong waited = new AtomicLong();
    Tables tables =
        new TableCatalog(folder, CatalogSettings.DEFAULT).snapshot(false, waited::addAndGet);
    assertThat(tables.find("t").orElseThrow().rows()).isEqualTo(1);
    assertThat(waited).hasPositiveValue();
  }
}
