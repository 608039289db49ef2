<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.latchkey</groupId>
    <artifactId>latchkey-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-bench</artifactId>
  <name>Latchkey benchmarks</name>
  <description>Compares Latchkey with other lock libraries on the same Redis deployment. Not published.</description>

  <packaging>pom</packaging>

  <modules>
    <module>load</module>
    <module>harness</module>
  </modules>

  <properties>
    <jmh.version>1.37</jmh.version>
  </properties>

  <profiles>
    <!-- These modules have no sources and only package lock-bench-load, so only scripts/bench builds them. -->
    <profile>
      <id>bench-apps</id>
      <modules>
        <module>quarkus</module>
        <module>payara</module>
      </modules>
    </profile>
  </profiles>
</project>
