package org.crossdock.databases.rig;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test from PostgreSQL to each engine. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Direction.class,
        names = {"POSTGRES_TO_POSTGRES", "POSTGRES_TO_MYSQL"})
public @interface FromPostgres {}
