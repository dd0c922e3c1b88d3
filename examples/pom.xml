<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadlock</groupId>
    <artifactId>loadlock</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadlock-examples</artifactId>
  <description>Puts the Java example, a project of its own, under the formatter and the linter.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>java/src/main/java</sourceDirectory>
  </build>
</project>
