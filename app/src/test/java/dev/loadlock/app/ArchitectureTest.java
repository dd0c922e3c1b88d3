package dev.loadlock.app;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.loadlock.control.guards.GuardStore;
import dev.loadlock.control.runs.RunLog;
import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.core.commit.Commit;
import dev.loadlock.core.gate.Clearance;
import dev.loadlock.core.gate.Gate;
import dev.loadlock.core.measure.Measures;
import dev.loadlock.core.pipeline.Pipeline;
import dev.loadlock.core.targets.Claim;
import java.net.URLEncoder;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.loadlock");
  private static final String[] CONNECTORS = {
    "dev.loadlock.duckdb..",
    "dev.loadlock.postgres..",
    "dev.loadlock.jdbc..",
    "dev.loadlock.folders..",
    "dev.loadlock.s3..",
    "dev.loadlock.code..",
    "dev.loadlock.spark..",
    "dev.loadlock.files.."
  };

  @Test
  void coreKnowsNoDriverNetworkOrTerminal() {
    noClasses()
        .that()
        .resideInAPackage("dev.loadlock.core..")
        .should()
        .dependOnClassesThat(
            JavaClass.Predicates.resideOutsideOfPackages(
                    "dev.loadlock.core..",
                    "java..",
                    "org.tomlj..",
                    "com.fasterxml.jackson.jr..",
                    "org.jspecify..")
                .or(JavaClass.Predicates.resideInAnyPackage("java.sql..", "java.net.."))
                // It only rewrites text.
                .and(not(JavaClass.Predicates.equivalentTo(URLEncoder.class))))
        .check(CLASSES);
  }

  @Test
  void onlyTheEntryPointNamesAConnector() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.loadlock.control..", "dev.loadlock.app.*..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(CONNECTORS)
        .check(CLASSES);
  }

  @Test
  void connectorsKnowNothingOfRunsOrCommands() {
    noClasses()
        .that()
        .resideInAnyPackage(CONNECTORS)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.loadlock.control..", "dev.loadlock.app..", "dev.loadlock.core.pipeline..")
        .check(CLASSES);
  }

  @Test
  void nothingNeedsTheSparkModuleOrItsClient() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.loadlock.spark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.loadlock.spark..", "org.apache.spark..", "org.sparkproject..", "scala..")
        .check(CLASSES);
  }

  @Test
  void commandsGoThroughTheServiceLayer() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.loadlock.app..", "dev.loadlock.api..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Pipeline.class, RunLog.class, GuardStore.class, StateDatabase.class, Claim.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheGateMakesAClearance() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Gate.class)
        .should()
        .callConstructor(Clearance.class, Commit.class, Measures.class)
        .check(CLASSES);
  }

  @Test
  void modulesHaveNoCycles() {
    slices().matching("dev.loadlock.(*)..").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.loadlock.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void packagesAreNamedForTheDomain() {
    // Ignore rules and search tools take a folder named target for Maven's output.
    noClasses()
        .should()
        .resideInAnyPackage("..util..", "..impl..", "..manager..", "..target..")
        .check(CLASSES);
  }

  @Test
  void aClassNameMeansOneClass() {
    assertThat(
            CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void thePortsKnowNoProjectFileAndNoPipeline() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "dev.loadlock.core.source",
            "dev.loadlock.core.database",
            "dev.loadlock.core.capture",
            "dev.loadlock.core.targets")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.loadlock.core.project", "dev.loadlock.core.pipeline")
        .check(CLASSES);
  }
}
