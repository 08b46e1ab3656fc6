package org.crossdock.ui.tasks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.crossdock.task.formats.TaskInput;
import org.crossdock.task.formats.Tool;
import org.crossdock.task.formats.Translation;
import org.crossdock.task.formats.read.Finding;
import org.crossdock.task.formats.read.Finding.Fate;
import org.crossdock.task.formats.write.Job;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.LargeDialog;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.IMessageProvider;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.CTabFolder;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Label;
import org.eclipse.swt.widgets.Text;

/** Shows what becomes of each key of another tool's file, before it is made a task. */
final class ImportDialog extends LargeDialog {
    private final Consumer<Translation> accepted;
    private final TaskInput input;
    private Translation translation;
    private Runnable refresh = () -> {};

    ImportDialog(TaskInput input, Translation translation, Consumer<Translation> accepted) {
        super("Import from " + translation.tool().title(), Icon.IMPORT);
        this.input = input;
        this.translation = translation;
        this.accepted = accepted;
    }

    @Override
    protected void fill(Composite body) {
        ((GridData) body.getLayoutData()).widthHint = convertWidthInCharsToPixels(130);
        CTabFolder tabs = Widgets.tabs(body);
        ((GridData) tabs.getLayoutData()).heightHint = convertHeightInCharsToPixels(23);
        Composite page = Widgets.tab(tabs, "Keys");
        Grid<Finding> keys = new Grid<>(page, "Keys", SWT.BORDER);
        keys.column("Key", 30, Finding::label).grow(2);
        keys.column("Result", 12, finding -> finding.fate().title()).tinted(finding -> tone(finding.fate()));
        keys.column("In Crossdock", 30, Finding::explanation).grow(3);
        if (translation.tool() == Tool.DM) {
            keys.column("File", 12, finding -> String.valueOf(finding.file().getFileName()));
        }
        Label detail = Widgets.high(Widgets.hint(page, ""), convertHeightInCharsToPixels(2));
        Runnable explain = () -> Widgets.setText(
                detail, keys.selected().map(Finding::explanation).orElse(""));
        keys.onSelect(explain);
        StyledText yaml = Widgets.code(Widgets.tab(tabs, "Task"), "Task");
        if (translation.tool() == Tool.DM) {
            companions(Widgets.row(body, 3));
        }
        refresh = () -> {
            keys.setRows(translation.findings().stream()
                    .sorted(Comparator.comparing(ImportDialog::urgency))
                    .toList());
            keys.control().select(0);
            explain.run();
            boolean refused = !translation.problems(Fate.REFUSED).isEmpty();
            yaml.setText(refused ? "" : translation.textWithoutPasswords());
            setMessage(
                    translation.summary() + "\n"
                            + (refused ? "Change the refused keys in the file, and import it again." : outlook()),
                    refused ? IMessageProvider.ERROR : IMessageProvider.NONE);
            getButton(OK).setEnabled(!refused);
        };
    }

    private String outlook() {
        return (translation.job() == Job.RUN
                        ? ""
                        : "The file asks for the command " + translation.job().command() + ". ")
                + "Passwords go to secure storage, and not into the task.";
    }

    /** What needs attention comes first, and all else stays in the file's order. */
    private static int urgency(Finding finding) {
        return -Math.max(finding.fate().ordinal(), Fate.TRANSLATED.ordinal());
    }

    private static Tone tone(Fate fate) {
        return switch (fate) {
            case NO_EFFECT -> Tone.MUTED;
            case EQUIVALENT, TRANSLATED -> Tone.GOOD;
            case WARNING, MISSING -> Tone.WARNING;
            case REFUSED -> Tone.DANGER;
        };
    }

    /** The files that DM keeps apart from a task. */
    private void companions(Composite fields) {
        Text sources = Widgets.field(fields, "&Source files", SWT.NONE);
        sources.setMessage("The file of each source, with semicolons between them");
        sources.setText(input.sourceConfigs().stream().map(Units::path).collect(joining("; ")));
        Background background = new Background(fields);
        Widgets.button(
                fields,
                "&Add…",
                () -> Dialogs.chooseFile("Source File", SWT.OPEN, "")
                        .ifPresent(file -> sources.setText(
                                (sources.getText().isBlank() ? "" : sources.getText() + "; ") + Units.path(file))));
        Text key = Widgets.field(fields, "&Key file", SWT.NONE);
        key.setMessage("For encrypted passwords");
        key.setText(input.secretKey().map(Units::path).orElse(""));
        Widgets.button(
                fields,
                "&Browse…",
                () -> Dialogs.chooseFile("Key File", SWT.OPEN, "")
                        .map(Units::path)
                        .ifPresent(key::setText));
        Stream.of(sources, key)
                .forEach(field -> field.addModifyListener(event -> {
                    String sourceText = sources.getText();
                    String keyText = key.getText();
                    getButton(OK).setEnabled(false);
                    background.fetch(
                            "",
                            () -> new TaskInput(
                                            input.file(),
                                            paths(sourceText),
                                            paths(keyText).stream().findFirst())
                                    .translate()
                                    .orElseThrow(),
                            next -> {
                                translation = next;
                                refresh.run();
                            },
                            problems -> setMessage(problems.get(0).toString(), IMessageProvider.ERROR));
                }));
    }

    private static List<Path> paths(String typed) {
        return Stream.of(typed.split(";"))
                .map(String::strip)
                .filter(path -> !path.isEmpty())
                .map(Units::typedPath)
                .toList();
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, CANCEL, "Cancel", false);
        createButton(parent, OK, "Import", true);
        refresh.run();
    }

    @Override
    protected void okPressed() {
        super.okPressed();
        accepted.accept(translation);
    }
}
