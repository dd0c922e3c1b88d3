<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.loadlock</groupId>
    <artifactId>loadlock</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>loadlock-spark</artifactId>
  <description>Iceberg tables on a Spark cluster as a target.</description>

  <dependencies>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-duckdb</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-files</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-s3</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-connect-client-jvm_2.13</artifactId>
      <version>4.1.4</version>
      <exclusions>
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>log4j-slf4j2-impl</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.loadlock</groupId>
      <artifactId>loadlock-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
