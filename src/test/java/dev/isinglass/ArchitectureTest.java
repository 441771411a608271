package dev.isinglass;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.isinglass.engine.Engine;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN =
      new ClassFileImporter()
          .importUrl(Engine.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.isinglass.(**)").should().beFreeOfCycles().check(MAIN);
    slices().matching("dev.isinglass.(*)..").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void onlyHttpKnowsTheFramework() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.isinglass.http..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.quarkus..", "jakarta..", "io.vertx..", "io.smallrye..")
        .check(MAIN);
  }

  @Test
  void planningAndPruningStandWithoutExecution() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.isinglass.sql..",
            "dev.isinglass.hooks..",
            "dev.isinglass.plan..",
            "dev.isinglass.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.isinglass.exec..")
        .check(MAIN);
  }

  @Test
  void storageKnowsNoPlugins() {
    noClasses()
        .that()
        .resideInAPackage("dev.isinglass.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.isinglass.plugin..")
        .check(MAIN);
  }

  @Test
  void theLogicalPlanKnowsNothingOfThePhysical() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.isinglass.sql..", "dev.isinglass.plan.logical..", "dev.isinglass.plan.rule..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.isinglass.plan.physical..", "dev.isinglass.plan.lower..")
        .check(MAIN);
  }

  @Test
  void whatRunsKnowsNeitherCalciteNorTheLogicalPlan() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.isinglass.plan.physical..",
            "dev.isinglass.exec..",
            "dev.isinglass.offload.operator..",
            "dev.isinglass.expr..",
            "dev.isinglass.storage..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.calcite..", "dev.isinglass.sql..", "dev.isinglass.plan.logical..")
        .check(MAIN);
  }

  /// Both classes named `Expr` are public: one to plugins, and one to programs that embed the
  /// engine.
  @Test
  void noTwoClassesShareAName() {
    Map<String, Long> counts =
        MAIN.stream()
            .filter(JavaClass::isTopLevelClass)
            .collect(Collectors.groupingBy(JavaClass::getSimpleName, Collectors.counting()));
    assertThat(counts.keySet())
        .filteredOn(name -> counts.get(name) > 1)
        .isSubsetOf("package-info", "Expr");
  }

  @Test
  void theSdkNeedsOnlyTheJdk() {
    ArchRuleDefinition.classes()
        .that()
        .resideInAPackage("dev.isinglass.sdk..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.isinglass.sdk..", "java..", "org.jspecify..")
        .check(MAIN);
  }
}
