package org.crossdock.ui.tasks;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.crossdock.engine.Preview;
import org.crossdock.spi.Problem;
import org.crossdock.spi.schema.Column;
import org.crossdock.task.ColumnRule;
import org.crossdock.task.Task;
import org.crossdock.ui.browser.Catalogs;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.tasks.model.ColumnMapping;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;

/** The widgets of the Columns page. */
final class ColumnsForm {
    private record Mapped(Preview.PlannedTable planned, List<ColumnMapping> columns) {
        Optional<Icon> icon() {
            return Optional.of(columns.stream().anyMatch(ColumnMapping::lossy) ? Icon.WARNING : Icon.TABLE);
        }
    }

    private record Plan(List<Mapped> tables, List<Problem> problems) {}

    private final TaskDocument document;
    private final Background background;
    private final Banner banner;
    private final Grid<Mapped> tables;
    private final Grid<ColumnMapping> columns;
    private final BoundText rename;
    private final BoundText type;
    private final Button drop;
    private final Button propose;
    private final Label caution;
    private final StyledText script;
    private Optional<ColumnMapping> edited = Optional.empty();

    ColumnsForm(Composite parent, TaskDocument document) {
        this.document = document;
        background = Background.oneAtATime(parent);
        banner = new Banner(parent);
        SashForm split = Widgets.split(parent, SWT.HORIZONTAL);
        tables = new Grid<>(Widgets.side(split), "Mapped tables", SWT.BORDER);
        tables.column("Table", 10, table -> table.planned().source().name().toString())
                .icon(Mapped::icon)
                .grow(1);
        tables.identifyBy(table ->
                List.of(table.planned().sourceId(), table.planned().source().name()));
        SashForm right = Widgets.split(Widgets.side(split), SWT.VERTICAL);
        split.setWeights(20, 80);

        Composite top = Widgets.side(right);
        columns = new Grid<>(top, "Column mapping", SWT.BORDER);
        columns.column("Source column", 15, column -> column.source().name()).grow(1);
        columns.column("Source type", 16, column -> column.source().declaration())
                .grow(1);
        columns.column(
                        "Target column",
                        15,
                        column -> column.target().map(Column::name).orElse(""))
                .grow(1);
        columns.column(
                        "Target type",
                        26,
                        column -> column.target().map(Column::declaration).orElse(""))
                .grow(2);
        columns.column("Remark", 16, ColumnMapping::remark)
                .tinted(column -> column.lossy() || column.target().isEmpty() ? Tone.WARNING : Tone.ACCENT);
        Composite fields = Widgets.row(top, 5);
        rename = new BoundText(Widgets.field(fields, "Re&name to", SWT.NONE), document, this::commit);
        type = new BoundText(Widgets.field(fields, "T&ype", SWT.NONE), document, this::commit);
        drop = Widgets.button(fields, "&Drop", SWT.CHECK, this::commit);
        propose = Widgets.button(top, "&Propose Columns from a Sample", this::propose);
        propose.setLayoutData(new GridData());
        Widgets.show(propose, false);
        caution = Widgets.hint(
                top,
                "A value that the target type cannot hold exactly stops the task, which names its row and column.");
        script = Widgets.code(Widgets.side(right), "Target DDL");
        right.setWeights(64, 36);

        tables.onSelect(() -> {
            document.flushDrafts();
            columns.control().deselectAll();
            showTable();
        });
        columns.onSelect(() -> {
            document.flushDrafts();
            showColumn();
        });
        columns.onOpen(column -> rename.control().setFocus());
        showColumn();
    }

    void refresh(Parsed parsed) {
        if (parsed.valid().isEmpty()) {
            background.forget();
            banner.show(parsed.problems());
            return;
        }
        Task task = parsed.valid().get();
        tables.whenEmpty("Reading…");
        background.fetch(
                "Planning " + task.name(),
                () -> {
                    Preview preview = Previews.of(task);
                    return new Plan(
                            preview.tables().stream()
                                    .map(planned -> new Mapped(planned, ColumnMapping.of(task, planned)))
                                    .toList(),
                            preview.problems());
                },
                plan -> {
                    banner.show(plan.problems());
                    tables.whenEmpty("No tables.");
                    // A rule that breaks the plan must stay within reach, to be mended.
                    if (!plan.tables().isEmpty() || plan.problems().isEmpty()) {
                        tables.setRows(plan.tables());
                        showTable();
                    }
                },
                problems -> {
                    tables.whenEmpty("F5 tries again.");
                    banner.show(problems);
                });
    }

    private void showTable() {
        tables.selectFirstIfNone();
        columns.setRows(tables.selected().map(Mapped::columns).orElse(List.of()));
        columns.selectFirstIfNone();
        Widgets.show(
                propose,
                tables.selected()
                        .map(Mapped::planned)
                        .filter(ColumnMapping::takesFields)
                        .isPresent());
        script.setText(tables.selected()
                .map(table -> ColumnMapping.script(table.planned()))
                .orElse(""));
        showColumn();
    }

    private void showColumn() {
        edited = columns.selected();
        Optional<ColumnRule> rule = edited.flatMap(column -> document.parsed()
                .task()
                .flatMap(task -> task.forSource(column.sourceId())
                        .ruleFor(column.table(), column.source().name())));
        rename.show(rule.flatMap(ColumnRule::rename).orElse(""));
        rename.control().setMessage(edited.map(column -> column.source().name()).orElse(""));
        type.show(rule.flatMap(ColumnRule::type).orElse(""));
        type.control()
                .setMessage(edited.flatMap(ColumnMapping::target)
                        .map(Column::declaration)
                        .orElse(""));
        drop.setSelection(rule.filter(ColumnRule::drop).isPresent());
        drop.setEnabled(edited.isPresent());
        Widgets.show(caution, edited.filter(ColumnMapping::lossy).isPresent());
        Stream.of(rename, type)
                .forEach(field -> field.control().setEnabled(edited.isPresent() && !drop.getSelection()));
    }

    private void propose() {
        Preview.PlannedTable table = tables.selected().orElseThrow().planned();
        document.parsed().task().stream()
                .flatMap(task -> task.sources().stream())
                .filter(source -> source.id().equals(table.sourceId()))
                .forEach(source -> new Background(propose)
                        .fetch(
                                "Sampling " + table.source().name(),
                                () -> Services.get(Catalogs.class)
                                        .proposeFields(
                                                source.server(), table.source().name()),
                                fields -> Dialogs.reporting(
                                        "Propose Columns",
                                        () -> document.edit(
                                                text -> ColumnMapping.addFields(text, table.source(), fields))),
                                banner::show));
    }

    private void commit() {
        edited.ifPresent(column -> document.edit(text -> column.edit(
                text,
                document.file(),
                drop.getSelection(),
                rename.control().getText(),
                type.control().getText())));
    }
}
