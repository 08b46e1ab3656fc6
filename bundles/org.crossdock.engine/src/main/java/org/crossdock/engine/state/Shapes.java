package org.crossdock.engine.state;

import java.util.Set;
import org.crossdock.spi.schema.Check;
import org.crossdock.spi.schema.Column;
import org.crossdock.spi.schema.Filler;
import org.crossdock.spi.schema.ForeignKey;
import org.crossdock.spi.schema.Formula;
import org.crossdock.spi.schema.Index;
import org.crossdock.spi.schema.Inheritance;
import org.crossdock.spi.schema.Table;
import org.crossdock.spi.schema.ValueType;

/** The stored form of a table's shape. */
final class Shapes {
    private Shapes() {}

    static void write(Fields out, Table table) {
        out.with("table", table.name())
                .with("engine", table.engine())
                .withList("columns", table.columns(), Shapes::writeColumn)
                .withList("indexes", table.indexes(), Shapes::writeIndex)
                .withList("keys", table.foreignKeys(), Shapes::writeKey)
                .withList(
                        "checks",
                        table.checks(),
                        (item, check) -> item.with("name", check.name())
                                .with("definition", check.definition())
                                .withList("formula", check.formula().stream().toList(), Shapes::writeFormula))
                .withList("parents", table.inheritance().parents(), (item, parent) -> item.with("table", parent))
                .withTexts("inherited-columns", table.inheritance().columns())
                .withTexts("inherited-checks", table.inheritance().checks())
                .withAny("options", table.options())
                .withAny("comment", table.comment())
                .withTexts("omissions", table.omissions());
    }

    static Table read(Fields in) {
        return new Table(
                in.table("table"),
                in.text("engine"),
                in.list("columns", Shapes::readColumn),
                in.list("indexes", Shapes::readIndex),
                in.list("keys", Shapes::readKey),
                in.list(
                        "checks",
                        check -> new Check(
                                check.text("name"),
                                check.text("definition"),
                                check.list("formula", Shapes::readFormula).stream()
                                        .findAny())),
                new Inheritance(
                        in.list("parents", parent -> parent.table("table")),
                        Set.copyOf(in.texts("inherited-columns")),
                        Set.copyOf(in.texts("inherited-checks"))),
                in.textOrEmpty("options"),
                in.textOrEmpty("comment"),
                in.texts("omissions"));
    }

    private static void writeColumn(Fields out, Column column) {
        writeType(out, column.type());
        out.with("name", column.name())
                .with("declaration", column.declaration())
                .with("nullable", column.nullable())
                .withAny("extras", column.extras())
                .withAny("comment", column.comment());
        if (column.filler() instanceof Filler.Constant constant) {
            out.with("filler", "constant").with("text", constant.text());
        } else if (column.filler() instanceof Filler.Now) {
            out.with("filler", "now");
        } else if (column.filler() instanceof Filler.Serial serial) {
            out.with("filler", "serial")
                    .with("sequence", serial.sequence())
                    .with("sequence-type", serial.declaration())
                    .with("text", serial.options());
        } else if (column.filler() instanceof Filler.Expression expression) {
            out.with("filler", "expression").with("text", expression.sql());
        } else if (column.filler() instanceof Filler.Computed computed) {
            out.with("filler", "computed").with("text", computed.sql());
        }
    }

    private static Column readColumn(Fields in) {

        Filler filler = switch (in.textOrEmpty("filler")) {
            case "constant" -> new Filler.Constant(in.text("text"));
            case "now" -> new Filler.Now();
            case "serial" -> new Filler.Serial(in.text("sequence"), in.text("sequence-type"), in.text("text"));
            case "expression" -> new Filler.Expression(in.text("text"));
            case "computed" -> new Filler.Computed(in.text("text"));
            default -> Filler.NONE;
        };
        return new Column(
                in.text("name"),
                readType(in),
                in.text("declaration"),
                in.flag("nullable"),
                filler,
                in.textOrEmpty("extras"),
                in.textOrEmpty("comment"));
    }

    static void writeType(Fields out, ValueType type) {
        out.with("type", type.kind() + " " + type.size() + " " + type.scale()).withTexts("labels", type.labels());
    }

    static ValueType readType(Fields in) {
        String[] type = in.text("type").split(" ", -1);
        return new ValueType(
                ValueType.Kind.valueOf(type[0]),
                Integer.parseInt(type[1]),
                Integer.parseInt(type[2]),
                in.texts("labels"));
    }

    static void writeIndex(Fields out, Index index) {
        out.with("name", index.name())
                .with("kind", index.kind())
                .with("portable", index.portable())
                .with("definition", index.definition())
                .withList(
                        "parts",
                        index.parts(),
                        (item, part) -> item.with("column", part.column()).with("descending", part.descending()));
    }

    static Index readIndex(Fields in) {
        return new Index(
                in.text("name"),
                Index.Kind.valueOf(in.text("kind")),
                in.list("parts", part -> new Index.Part(part.text("column"), part.flag("descending"))),
                in.flag("portable"),
                in.text("definition"));
    }

    private static void writeKey(Fields out, ForeignKey key) {
        out.with("name", key.name())
                .withTexts("columns", key.columns())
                .with("parent", key.parent())
                .withTexts("parent-columns", key.parentColumns())
                .with("on-update", key.onUpdate())
                .with("on-delete", key.onDelete())
                .withAny("extras", key.extras());
    }

    private static ForeignKey readKey(Fields in) {
        return new ForeignKey(
                in.text("name"),
                in.texts("columns"),
                in.table("parent"),
                in.texts("parent-columns"),
                ForeignKey.Action.valueOf(in.text("on-update")),
                ForeignKey.Action.valueOf(in.text("on-delete")),
                in.textOrEmpty("extras"));
    }

    private static void writeFormula(Fields out, Formula formula) {
        out.with("form", formula.form())
                .with("text", formula.text())
                .withList("of", formula.operands(), Shapes::writeFormula);
    }

    private static Formula readFormula(Fields in) {
        return new Formula(Formula.Form.valueOf(in.text("form")), in.text("text"), in.list("of", Shapes::readFormula));
    }
}
