package org.crossdock.databases.rig;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test from MySQL to each engine. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Direction.class,
        names = {"MYSQL_TO_POSTGRES", "MYSQL_TO_MYSQL"})
public @interface FromMySql {}
