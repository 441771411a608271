package dev.isinglass.plugin;

import static dev.isinglass.error.ErrorCode.BAD_PLUGIN;
import static dev.isinglass.error.ErrorCode.CONFLICT;
import static dev.isinglass.error.ErrorCode.LIMIT;
import static dev.isinglass.error.ErrorCode.NOT_FOUND;
import static dev.isinglass.error.ErrorCode.UNSOUND_HOOK;
import static dev.isinglass.error.ErrorCode.VALIDATION;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.isinglass.error.ErrorCode;
import dev.isinglass.error.IsinglassException;
import dev.isinglass.sdk.Interval;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginRegistryTest {
  private static final String UNARY = ".args(SqlType.DOUBLE).returns(SqlType.DOUBLE)";

  @TempDir Path folder;
  private PluginRegistry registry;

  @BeforeEach
  void open() {
    registry = new PluginRegistry(folder, Set.of("abs")::contains, this::checkBody, options());
  }

  @AfterEach
  void close() {
    registry.close();
  }

  private static PluginOptions options() {
    return new PluginOptions(Map.of("mine", Map.of("step", "7")), 1 << 20, Duration.ofSeconds(30));
  }

  /// Stands in for the planner: a body is the name of the function that it calls.
  private void checkBody(SqlBodiedFunction function, Functions functions) {
    String called = function.body();
    if (functions.lookup(called).isEmpty() && functions.sqlBodied(called).isEmpty()) {
      throw new IsinglassException(VALIDATION, "Unknown function " + called);
    }
  }

  private static SqlBodiedFunction calling(String name, String called) {
    return new SqlBodiedFunction(
        name, List.of(new SqlBodiedFunction.Argument("x", "DOUBLE")), "DOUBLE", called, "");
  }

  private static byte[] shift(String plugin, int real, int claimed) {
    return TestPlugins.jar(
        plugin,
        "v" + real,
        """
        ScalarFunction.named("shift").aliases("moved")%s
            .bounds(args -> Optional.of(args.get(0).add(Interval.point(%d.0))))
            .ofDouble(x -> x + %d)
        """
            .formatted(UNARY, claimed, real));
  }

  private static byte[] withMembers(String members) {
    return TestPlugins.jar("mine", "1", "", members);
  }

  private static byte[] archive(Map<String, byte[]> entries) throws IOException {
    return Jars.pack(new TreeMap<>(entries));
  }

  private void restart() {
    close();
    open();
  }

  private Object call(String name, Object... arguments) {
    try (Functions functions = registry.lease()) {
      return functions.lookup(name).getFirst().function().call(arguments);
    }
  }

  private List<String> jars() throws IOException {
    return Jars.entriesUnder(folder).keySet().stream()
        .filter(name -> !name.equals("registry.json"))
        .toList();
  }

  private void assertRefused(Runnable change, ErrorCode code, String detail) {
    List<Object> before = List.of(registry.plugins(), registry.functions());
    assertThatThrownBy(change::run).hasMessageContaining(detail).extracting("code").isEqualTo(code);
    assertThat(List.<Object>of(registry.plugins(), registry.functions())).isEqualTo(before);
  }

  private void assertBad(byte[] jar, String detail) {
    assertRefused(() -> registry.install(jar), BAD_PLUGIN, detail);
  }

  @Test
  void changesSurviveARestart() throws IOException {
    assertThat(registry.install(shift("mine", 1, 1)).upgrade()).isFalse();
    assertThat(registry.install(shift("mine", 2, 2)).upgrade()).isTrue();
    registry.define(calling("mine_sql", "shift"));
    List<FunctionInfo> functions = registry.functions();
    restart();
    assertThat(call("MOVED", 1.0)).isEqualTo(3.0);
    assertThat(registry.functions()).hasSize(2).isEqualTo(functions);
    registry.undefine("MINE_SQL");
    registry.remove("Mine");
    close();
    assertThat(jars()).isEmpty();
    open();
    assertThat(registry.functions()).isEmpty();
    assertRefused(() -> registry.remove("mine"), NOT_FOUND, "mine");
  }

  @Test
  void aDryRunKeepsNothing() throws IOException {
    assertThat(registry.install(shift("mine", 1, 1), true).plugin().functions())
        .singleElement()
        .extracting(FunctionInfo::hooks)
        .isEqualTo(List.of("bounds"));
    assertThat(registry.plugins()).isEmpty();
    close();
    assertThat(jars()).isEmpty();
  }

  @Test
  void aBadJarChangesNothing() throws IOException {
    registry.install(shift("mine", 1, 1));
    assertBad("not a jar".getBytes(UTF_8), "not a readable jar");
    assertBad(archive(Map.of("readme", new byte[1])), "has no META-INF/services");
    assertBad(archive(Map.of(PluginJar.SERVICE_FILE, "Gone".getBytes(UTF_8))), "ClassNotFound");
    assertBad(withMembers("public Mine() { throw new Error(\"boom\"); }"), "Error: boom");
    assertBad(withMembers("public int requiredSdkVersion() { return 99; }"), "SDK version 99");
    assertBad(shift("other", 1, 1), "taken by plugin mine");
    String absolute = "ScalarFunction.named(\"ABS\")" + UNARY + ".ofDouble(x -> x)";
    assertBad(TestPlugins.jar("mine", "2", absolute), "taken by a built-in");
    String twin = absolute.replace("ABS", "twin");
    assertBad(TestPlugins.jar("mine", "2", twin + ", " + twin), "defines twin twice");
    assertRefused(() -> registry.install(shift("mine", 3, 4)), UNSOUND_HOOK, "bounds hook claims");
    byte[] large = archive(Map.of("zeros", new byte[2 << 20]));
    assertRefused(() -> registry.install(large), LIMIT, "unpacks to more than");
    close();
    assertThat(jars()).hasSize(1);
    open();
    assertThat(call("shift", 1.0)).isEqualTo(2.0);
  }

  @Test
  void aConstructorThatHangsIsRefused() {
    close();
    PluginOptions hasty = new PluginOptions(Map.of(), 1 << 20, Duration.ofMillis(200));
    registry = new PluginRegistry(folder, _ -> false, this::checkBody, hasty);
    assertBad(
        withMembers("public Mine() throws Exception { Thread.sleep(600_000); }"), "did not return");
  }

  @Test
  void aHookThatHangsInTheVerifierIsInstalledSwitchedOff() {
    String function =
        "ScalarFunction.named(\"stuck\")"
            + UNARY
            + ".bounds(args -> { java.util.concurrent.locks.LockSupport.park(); return null; })"
            + ".ofDouble(x -> x)";
    assertThat(registry.install(TestPlugins.jar("mine", "1", function)).plugin().unverified())
        .containsExactly(new PluginInfo.UnverifiedHook("stuck", "bounds", "it timed out"));
    try (Functions functions = registry.lease()) {
      InstalledFunction stuck = functions.lookup("stuck").getFirst();
      HookAnswer<Interval> answer =
          HookGuard.run(guard -> guard.bounds(stuck, List.of(Interval.point(1.0))));
      assertThat(answer).asString().contains("timed out");
    }
  }

  @Test
  void aPluginGetsItsSettingsAndSeesOnlyTheJdkAndTheSdk() {
    registry.install(
        TestPlugins.jar(
            "mine",
            "1",
            """
            ScalarFunction.named("step").returns(SqlType.VARCHAR).ofRow(row -> step),
            ScalarFunction.named("sees").args(SqlType.VARCHAR).returns(SqlType.BOOLEAN).ofRow(row -> {
              try { return Class.forName((String) row.get(0)) != null; }
              catch (ClassNotFoundException e) { return false; }
            })
            """,
            "String step; public void configure(Map<String, String> s) { step = s.get(\"step\");"
                + " }"));
    assertThat(call("step")).isEqualTo("7");
    assertThat(call("sees", "java.sql.Date")).isEqualTo(true);
    assertThat(call("sees", "org.apache.calcite.rex.RexNode")).isEqualTo(false);
    assertThat(call("sees", PluginRegistry.class.getName())).isEqualTo(false);
  }

  @Test
  void bodiesAndHooksRunUnderThePluginsContextLoader() {
    String function =
        "ScalarFunction.named(\"found\")"
            + UNARY
            + ".bounds(args -> Optional.of(Interval.point(found()))).ofDouble(x -> found()),"
            + "ScalarFunction.named(\"finds\").returns(SqlType.DOUBLE).ofBatch((a, r, f, t) -> found())";
    String found =
        """
        static double found() {
          ServiceLoader.load(Plugin.class).findFirst().orElseThrow();
          return 1;
        }
        """;
    assertThat(
            registry.install(TestPlugins.jar("mine", "1", function, found)).plugin().unverified())
        .isEmpty();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (Functions functions = registry.lease()) {
      InstalledFunction installed = functions.lookup("found").getFirst();
      HookAnswer<Interval> answer =
          HookGuard.run(guard -> guard.bounds(installed, List.of(Interval.point(0.0))));
      assertThat(answer.toOptional()).contains(Interval.point(1.0));
      functions.lookup("finds").getFirst().bind(List.of()).evaluate(List.of(), null, 0, 1);
    }
    assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(before);
  }

  @Test
  void aReplacedPluginServesItsQueriesAndIsThenReleased(@TempDir Path scratch) throws Exception {
    Path closed = scratch.resolve("closed");
    WeakReference<Object> loader = upgradeUnderALease(closed);
    for (int attempt = 0; attempt < 200 && loader.get() != null; attempt++) {
      Thread.sleep(50);
      System.gc();
    }
    assertThat(closed).exists();
    assertThat(loader.get()).isNull();
    assertThat(call("shift", 1.0)).isEqualTo(3.0);
  }

  private WeakReference<Object> upgradeUnderALease(Path closed) {
    registry.install(
        TestPlugins.jar(
            "mine",
            "1",
            """
            ScalarFunction.named("mark").args(SqlType.VARCHAR).returns(SqlType.BOOLEAN)
                .bounds(args -> { throw new IllegalStateException(getClass().getName()); })
                .ofRow(row -> {
                  if (row.get(0).toString().endsWith("closed")) marker = (String) row.get(0);
                  System.getProperties().put("isinglass.test.loader", getClass().getClassLoader());
                  return true;
                })
            """,
            "volatile String marker; public void close() { new java.io.File(marker).mkdir(); }"));
    try (Functions running = registry.lease()) {
      registry.install(shift("mine", 2, 2));
      InstalledFunction old = running.lookup("mark").getFirst();
      assertThat(old.function().call(closed.toString())).isEqualTo(true);
      assertThat(running.lookup("shift")).isEmpty();
      assertThat(closed).doesNotExist();
      return new WeakReference<>(System.getProperties().remove("isinglass.test.loader"));
    }
  }

  @Test
  void whatAnInterruptedUploadLeftIsSweptAway() throws IOException {
    registry.install(shift("mine", 1, 1));
    close();
    Files.write(folder.resolve("upload-uncommitted.jar"), shift("mine", 2, 2));
    Files.writeString(folder.resolve("half.tmp"), "{\"format\": 1, \"plu");
    open();
    assertThat(call("shift", 1.0)).isEqualTo(2.0);
    assertThat(jars()).hasSize(1);
  }

  @Test
  void aStoredPluginThatNoLongerLoadsIsListedAndCanBeReplaced() throws IOException {
    registry.install(shift("mine", 1, 1));
    close();
    Files.writeString(folder.resolve(jars().getFirst()), "damaged");
    open();
    assertThat(registry.plugin("mine").orElseThrow().error()).contains("not a readable jar");
    assertThat(registry.install(shift("mine", 2, 2)).upgrade()).isTrue();
    assertThat(jars()).hasSize(1);
  }

  @Test
  void anIndexFromANewerServerIsLeftAlone() throws IOException {
    registry.install(shift("mine", 1, 1));
    close();
    Files.writeString(folder.resolve("registry.json"), "{\"format\": 3}");
    assertThatThrownBy(this::open).hasMessageContaining("has format 3");
    assertThat(jars()).hasSize(1);
  }

  @Test
  void sqlBodiesAreCheckedAndKeepWhatTheyCall() {
    registry.install(shift("mine", 1, 1));
    assertThat(registry.define(calling("first", "shift")).replaced()).isFalse();
    assertThat(registry.define(calling("First", "moved")).replaced()).isTrue();
    registry.define(calling("second", "first"));
    assertRefused(() -> registry.define(calling("third", "nothing")), VALIDATION, "nothing");
    assertRefused(() -> registry.define(calling("moved", "shift")), BAD_PLUGIN, "taken");
    assertRefused(() -> registry.define(calling("a b", "shift")), BAD_PLUGIN, "not a name");
    assertRefused(() -> registry.undefine("first"), CONFLICT, "second");
    assertRefused(() -> registry.remove("mine"), CONFLICT, "First");
  }
}
