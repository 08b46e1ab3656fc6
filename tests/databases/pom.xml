<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.crossdock</groupId>
    <artifactId>parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>org.crossdock.tests.databases</artifactId>
  <description>The connectors and the engine against real servers.</description>
  <dependencies>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.engine</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.task.formats</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.connector.mysql</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.connector.postgres</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.connector.mongo</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.crossdock</groupId>
      <artifactId>org.crossdock.servers</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Each JVM has servers of its own. -->
          <forkCount>2</forkCount>
          <!-- Nothing may lean on the JVM's zone, charset or language. -->
          <argLine>-Duser.timezone=America/New_York -Dfile.encoding=US-ASCII -Duser.language=tr -Duser.country=TR -XX:TieredStopAtLevel=1</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
