<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.latchkey</groupId>
    <artifactId>latchkey-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-it</artifactId>
  <name>Latchkey integration tests</name>
  <description>Tests on real containers and real faults. Not published.</description>

  <packaging>pom</packaging>

  <modules>
    <module>fixtures</module>
    <module>scenarios</module>
    <module>quarkus-app</module>
    <module>quarkus-full</module>
    <module>payara-app</module>
    <module>startup</module>
    <module>tests</module>
    <module>demo-driver</module>
    <module>faults</module>
    <module>consumer-projects</module>
  </modules>
</project>
