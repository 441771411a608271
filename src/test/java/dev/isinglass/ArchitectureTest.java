package dev.isinglass;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import dev.isinglass.engine.Engine;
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
