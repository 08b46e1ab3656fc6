package org.crossdock.ui.verify;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.crossdock.engine.Verification;
import org.crossdock.engine.Verification.RowDifference;
import org.crossdock.engine.Verification.TableResult;
import org.crossdock.engine.Verification.Value;
import org.crossdock.engine.Verifier;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.engine.progress.Unit;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Banner;
import org.crossdock.ui.kit.Delay;
import org.crossdock.ui.kit.Drawing;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Header;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Input;
import org.crossdock.ui.kit.Line;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Screen;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.crossdock.ui.runs.Runner;
import org.crossdock.ui.runs.TaskCommand;
import org.crossdock.ui.runs.TaskHolder;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.SashForm;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.TableColumn;
import org.eclipse.ui.IWorkbenchCommandConstants;

/** A task's last verification: its tables, the rows that differ in one, and one such row on both sides. */
public final class VerifyEditor extends Screen implements TaskHolder {
    private static final String ID = "org.crossdock.ui.verify";
    private static final int REDRAW_MILLIS = 300;
    private static final int REMARK_LINES = 3;

    private final List<Runnable> displays = new ArrayList<>();

    public static final class Command extends TaskCommand {
        @Override
        protected void run(Runner runner) {
            open(runner.file());
        }
    }

    public static void open(Path file) {
        Parts.open(new Input(ID, "Verify: " + TaskHolder.nameOf(file), List.of(file.toString())));
    }

    @Override
    public Path taskFile() {
        return Path.of(Input.of(this).keys().get(0));
    }

    @Override
    protected void create(Composite parent) {
        Checking checking = new Checking(taskFile(), new Background(parent), this::show);
        createHeader(parent, checking);
        Banner errors = new Banner(parent, "Errors", "Could not check");
        Line summary = new Line(parent, "Summary", Fonts.bold(), Tone.TEXT);
        Delay redraw = new Delay(parent, REDRAW_MILLIS, this::show);
        displays.add(() -> {
            errors.show(checking.problems());
            summary.show(checking.result().map(Verification::summary).orElse(""));
            if (checking.isRunning()) {
                redraw.restart();
            }
        });
        SashForm split = Widgets.split(parent, SWT.VERTICAL);
        Grid<TableResult> tables = createTables(Widgets.side(split), checking);
        Consumer<Optional<TableResult>> details = createDetails(Widgets.side(split));
        split.setWeights(2, 3);
        tables.onSelect(() -> details.accept(tables.selected()));
        displays.add(() -> {
            List<TableResult> rows = checking.result().map(Words::tables).orElse(List.of());
            tables.setRows(rows);
            tables.selectFirstIfNone();
            details.accept(tables.selected());
        });
        parent.addListener(SWT.Dispose, event -> checking.stop());
        Parts.handle(getSite(), IWorkbenchCommandConstants.FILE_REFRESH, () -> true, () -> checking.load(true));
        show();
        checking.load(false);
    }

    private void show() {
        displays.forEach(Runnable::run);
    }

    private void createHeader(Composite parent, Checking checking) {
        Header header = new Header(parent, Icon.VERIFY);
        Button verify = header.action("Verify All", Icon.VERIFY, () -> checking.verify(Verifier.Scope.ALL));
        Button recheck =
                header.action("Recheck", Icon.REFRESH, () -> checking.verify(Verifier.Scope.EARLIER_DIFFERENCES));
        recheck.setToolTipText("Compare only what was not found equal");
        Button stop = header.action("Stop", Icon.STOP, checking::stop);
        displays.add(() -> {
            header.show(checking.headline(), checking.detail());
            verify.setEnabled(!checking.isRunning());
            recheck.setEnabled(checking.mayRecheck());
            stop.setEnabled(checking.isRunning());
        });
        Button script = header.action("Save SQL…", Icon.EXPORT, checking::saveScript);
        Button repair = header.action("Repair…", Icon.OK, checking::repair);
        displays.add(() -> {
            script.setEnabled(checking.mayRepair() && checking.unit() == Unit.ROW);
            repair.setEnabled(checking.mayRepair());
        });
    }

    private Grid<TableResult> createTables(Composite parent, Checking checking) {
        Grid<TableResult> grid = new Grid<>(parent, "Verified tables", SWT.BORDER);
        grid.column(
                        "Table",
                        18,
                        table -> checking.result()
                                .map(result -> result.label(table))
                                .orElse(""))
                .grow(1);
        grid.column("Target", 18, table -> table.target().toString()).grow(1);
        grid.column("Result", 16, table -> Words.verdict(table.verdict())).tinted(table -> Words.tone(table.verdict()));
        TableColumn counted = grid.column(
                        "Rows", 12, table -> Amounts.exact(table.counts().rows()))
                .right()
                .widget();
        displays.add(() -> counted.setText(checking.unit().title()));
        grid.column("Missing", 9, table -> Amounts.unlessZero(table.counts().missing()))
                .right();
        grid.column("Extra", 8, table -> Amounts.unlessZero(table.counts().extra()))
                .right();
        grid.column("Different", 10, table -> Amounts.unlessZero(table.counts().different()))
                .right();
        grid.column("Pending", 9, table -> Amounts.unlessZero(table.counts().pending()))
                .right();
        grid.column("Repaired", 10, table -> Amounts.unlessZero(table.counts().repaired()))
                .right();
        grid.whenEmpty("Verify All compares the tables. F5 reads the last result from the target.");
        return grid;
    }

    private static Consumer<Optional<TableResult>> createDetails(Composite parent) {
        StyledText remarks = Widgets.code(parent, "Remarks");
        remarks.setFont(Fonts.plain());
        Widgets.high(remarks, REMARK_LINES * Drawing.lineHeight(remarks) + Widgets.MARGIN);
        SashForm split = Widgets.split(parent, SWT.HORIZONTAL);
        Grid<RowDifference> rows = new Grid<>(Widgets.side(split), "Differences", SWT.BORDER);
        rows.column("What", 14, RowDifference::key).grow(1);
        rows.column("In the target", 15, row -> Units.word(row.kind()));
        rows.column("Columns", 10, Words::columns).grow(1);
        Grid<Value> values = new Grid<>(Widgets.side(split), "Both rows", SWT.BORDER);
        Function<Value, Tone> tone = value -> value.differs() ? Tone.DANGER : Tone.TEXT;
        values.column("Column", 14, Value::column)
                .icon(value -> Optional.of(Icon.WARNING).filter(icon -> value.differs()));
        values.column("Source", 12, Value::source).tinted(tone).grow(1);
        values.column("Target", 12, Value::target).tinted(tone).grow(1);
        split.setWeights(2, 3);
        Runnable showRow =
                () -> values.setRows(rows.selected().map(RowDifference::values).orElse(List.of()));
        rows.onSelect(showRow);
        return table -> {
            String text = table.map(Words::remarks).orElse("");
            if (!text.equals(remarks.getText())) {
                remarks.setText(text);
            }
            Widgets.show(remarks, !text.isEmpty());
            rows.setRows(table.map(TableResult::samples).orElse(List.of()));
            rows.whenEmpty(
                    table.filter(shown -> shown.verdict() == Verification.Verdict.EQUAL)
                                    .isPresent()
                            ? "Nothing differs."
                            : "");
            rows.selectFirstIfNone();
            showRow.run();
        };
    }
}
