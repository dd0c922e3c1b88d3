<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadlock</groupId>
    <artifactId>loadlock</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>loadlock-testkit</artifactId>
  <description>The contract that every target must pass.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
