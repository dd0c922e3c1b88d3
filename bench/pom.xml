<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadlock</groupId>
    <artifactId>loadlock</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>loadlock-bench</artifactId>
  <description>Times whole loads against their bare engines, and the server under load.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-testkit</artifactId>
    </dependency>
  </dependencies>
</project>
