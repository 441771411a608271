package dev.isinglass.soak;

import dev.isinglass.testing.Scratch;
import dev.isinglass.testing.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/// `./isinglass soak`: many clients use one server for a long time, well and badly. It fails on a
/// wrong answer, an unexpected status, or a resource that grows.
///
/// The load comes in rounds. Between them the server is at rest, so that what it still holds is
/// what it kept.
public final class Soak {
  private static final String USAGE =
      "Usage: isinglass soak [--clients 32] [--seconds 600] [--seed 1]";
  private static final int ROUNDS = 5;

  private final int clients;
  private final Duration round;
  private final SplittableRandom random;
  private final SoakTally tally = new SoakTally();

  private Soak(Map<String, Integer> options) {
    clients = options.get("--clients");
    round = Duration.ofSeconds(options.get("--seconds")).dividedBy(ROUNDS);
    random = new SplittableRandom(options.get("--seed"));
  }

  public static void main(String[] arguments) throws Exception {
    // The server's logger is on the class path, and complains unless it is chosen.
    System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
    Map<String, Integer> options =
        new HashMap<>(Map.of("--clients", 32, "--seconds", 600, "--seed", 1));
    for (int at = 0; at < arguments.length; at += 2) {
      String value = at + 1 < arguments.length ? arguments[at + 1] : "";
      if (!value.matches("[1-9]\\d{0,8}")
          || options.replace(arguments[at], Integer.parseInt(value)) == null) {
        System.err.println(USAGE);
        System.exit(2);
      }
    }
    System.exit(new Soak(options).run() ? 0 : 1);
  }

  private boolean run() throws Exception {
    Path data = Files.createTempDirectory("isinglass-soak");
    try {
      SoakAnswers answers = new SoakAnswers(data);
      try (Service service =
          new Service(
              Map.of("JAVA_OPTS", Vitals.JAVA_OPTIONS),
              data,
              "--memory",
              "512m",
              "-Disinglass.keep-memory=1s",
              "-Disinglass.limits.stalled-write=5s")) {
        load(service, answers);
        starve(service, answers);
        if (!tally.print()) {
          Path log = Files.createTempFile("isinglass-soak", ".log");
          Files.copy(service.log(), log, StandardCopyOption.REPLACE_EXISTING);
          System.out.println("The soak FAILED. The server's log is " + log);
          return false;
        }
      }
    } finally {
      Scratch.delete(data);
    }
    System.out.println("The soak passed.");
    return true;
  }

  private void load(Service service, SoakAnswers answers) throws InterruptedException {
    System.out.printf("%d clients, %d rounds of %d s%n", clients, ROUNDS, round.toSeconds());
    System.out.println(Vitals.heading());
    List<Vitals> history = new ArrayList<>();
    try {
      try (SoakClient first = new SoakClient(service, answers, random.split())) {
        first.installPlugin();
      }
      while (history.size() < ROUNDS) {
        runRound(service, answers);
        history.add(Vitals.atRest(service));
        System.out.println(history.getLast().row(history.size()));
      }
      Vitals.growth(history).forEach(tally::fault);
    } catch (IOException | AssertionError failure) {
      tally.fault("between rounds: " + failure);
    }
  }

  /// Takes away what the server cannot do without, which ends it.
  private void starve(Service service, SoakAnswers answers) {
    try (SoakClient last = new SoakClient(service, answers, random.split())) {
      last.uploadToBrokenFolder();
      last.fillHeap();
    } catch (Exception | AssertionError failure) {
      tally.fault("after the rounds: " + failure);
    }
  }

  private void runRound(Service service, SoakAnswers answers) {
    Instant end = Instant.now().plus(round);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int client = 0; client < clients; client++) {
        SplittableRandom own = random.split();
        threads.execute(
            () -> {
              try (SoakClient user = new SoakClient(service, answers, own)) {
                while (Instant.now().isBefore(end) && !tally.hasSeenEnough()) {
                  user.act(tally);
                }
              }
            });
      }
    }
  }
}
