package org.crossdock.databases.rig;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test with each engine once as the source and once as the target. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(
        value = Direction.class,
        names = {"MYSQL_TO_POSTGRES", "POSTGRES_TO_MYSQL"})
public @interface BothWays {}
