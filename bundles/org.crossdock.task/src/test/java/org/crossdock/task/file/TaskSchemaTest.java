package org.crossdock.task.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The JSON Schema that the product ships, against the keys. */
class TaskSchemaTest {
    private static final Path SHIPPED = Path.of("../../features/org.crossdock.engine.feature/root/task.schema.json");

    private final Schema schema = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
            .getSchema(TaskSchema.json(), InputFormat.JSON);

    @Test
    void theShippedSchemaIsThatOfTheKeys() throws IOException {
        if (Boolean.getBoolean("schema.write")) {
            Files.writeString(SHIPPED, TaskSchema.json());
        }
        assertThat(Files.readString(SHIPPED).equals(TaskSchema.json()))
                .as("%s is up to date; this test writes it under -Dschema.write=true", SHIPPED)
                .isTrue();
    }

    @Test
    void itTakesTasksAndRefusesMistakes() {
        assertThat(schema.validate(Samples.SHOP, InputFormat.YAML)).isEmpty();
        assertThat(schema.validate(RulesTest.EVERY_RULE, InputFormat.YAML)).isEmpty();
        for (String mistake : List.of(
                "rotues: []",
                "mode: some",
                "copy: {workers: 0}",
                "routes: [{from: a.b}]",
                "events: [{table: a.b, ignore: [merge]}]")) {
            assertThat(TaskText.of(Samples.SHOP + mistake, Samples.ORIGIN).problems())
                    .hasSize(1);
            assertThat(schema.validate(Samples.SHOP + mistake, InputFormat.YAML))
                    .as(mistake)
                    .isNotEmpty();
        }
    }
}
