package org.crossdock.ui.tasks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.crossdock.task.file.TaskFile;
import org.crossdock.task.file.TextChange;
import org.crossdock.ui.kit.AtomicFiles;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Delay;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Listeners;
import org.crossdock.ui.tasks.model.Parsed;
import org.eclipse.jface.text.BadLocationException;
import org.eclipse.jface.text.Document;
import org.eclipse.jface.text.DocumentEvent;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.IDocumentListener;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Widget;
import org.eclipse.text.undo.DocumentUndoManagerRegistry;
import org.eclipse.text.undo.IDocumentUndoManager;

/** A task's text while it is edited. Every page changes this one text, so they stay in step and share one undo history. */
final class TaskDocument {
    private static final int UNDO_STEPS = 500;
    private static final int PARSE_DELAY_MILLIS = 150;

    private final Path file;
    private final IDocument document = new Document();
    private final IDocumentUndoManager history;
    private final Background parser;
    private final Delay parsing;
    private final Listeners changed = new Listeners();
    private final Listeners touched = new Listeners();
    private final List<Delay> drafts = new CopyOnWriteArrayList<>();
    private Parsed parsed = Parsed.NOTHING;
    private String onDisk = "";

    TaskDocument(Widget owner, Path file) {
        this.file = file;
        parser = new Background(owner);
        parsing = new Delay(owner, PARSE_DELAY_MILLIS, this::parse);
        DocumentUndoManagerRegistry.connect(document);
        history = DocumentUndoManagerRegistry.getDocumentUndoManager(document);
        history.setMaximalUndoLevel(UNDO_STEPS);
        history.connect(this);
        document.addDocumentListener(new IDocumentListener() {
            @Override
            public void documentAboutToBeChanged(DocumentEvent event) {
                parser.forget();
            }

            @Override
            public void documentChanged(DocumentEvent event) {
                parsing.restart();
                touched.fire();
            }
        });
        owner.addListener(SWT.Dispose, event -> {
            history.disconnect(this);
            DocumentUndoManagerRegistry.disconnect(document);
        });
    }

    Path file() {
        return file;
    }

    IDocument document() {
        return document;
    }

    Parsed parsed() {
        return parsed;
    }

    /** Fired when the text has been parsed. */
    Listeners changed() {
        return changed;
    }

    /** Fired at each keystroke, in the text or in a form. */
    Listeners touched() {
        return touched;
    }

    /** Whether {@link #parsed} is of the present text. */
    boolean isParsed() {
        return parsed.text().equals(document.get());
    }

    boolean isDirty() {
        return !document.get().equals(onDisk) || drafts.stream().anyMatch(Delay::isPending);
    }

    /** Registers what is typed in a form and not yet in the text, so that it gets there before a save or an undo. */
    void addDraft(Widget owner, Delay draft) {
        drafts.add(draft);
        owner.addListener(SWT.Dispose, event -> drafts.remove(draft));
    }

    void flushDrafts() {
        drafts.forEach(Delay::flush);
    }

    /** One step for undo. */
    void edit(UnaryOperator<String> change) {
        String before = document.get();
        TextChange replacement = TextChange.between(before, change.apply(before));
        if (replacement.length() > 0 || !replacement.replacement().isEmpty()) {
            history.commit();
            history.beginCompoundChange();
            try {
                document.replace(replacement.offset(), replacement.length(), replacement.replacement());
            } catch (BadLocationException impossible) {
                throw new IllegalStateException(impossible);
            } finally {
                history.endCompoundChange();
            }
            parsing.flush();
        }
    }

    /** Undoes a step, or redoes one. */
    void travel(boolean back) {
        flushDrafts();
        try {
            if (back && history.undoable()) {
                history.undo();
            } else if (!back && history.redoable()) {
                history.redo();
            }
        } catch (org.eclipse.core.commands.ExecutionException failure) {
            throw new IllegalStateException(failure);
        }
        parsing.flush();
    }

    void load() {
        onDisk = TaskFile.text(file);
        document.set(onDisk);
        history.reset();
        parsing.flush();
    }

    /** Whether another program has written the file since it was read. */
    boolean isStale() {
        return Files.isReadable(file) && !TaskFile.text(file).equals(onDisk);
    }

    void save() {
        String text = document.get();
        AtomicFiles.write(file, text);
        onDisk = text;
    }

    private void parse() {
        String text = document.get();
        Parsed last = parsed;
        parser.fetch(
                "",
                () -> last.next(text, file),
                next -> {
                    parsed = next;
                    changed.fire();
                },
                problems -> Dialogs.report("Reading the task", problems));
    }
}
