<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.crossdock</groupId>
    <artifactId>parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>org.crossdock.connector.redis</artifactId>
  <dependencies>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.spi</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.wrap.redis</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
    </dependency>
  </dependencies>
</project>
