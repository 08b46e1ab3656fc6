package org.crossdock.ui.runs;

import java.util.Optional;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Pane;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Units;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.MessageDialog;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;

/** What the runs have said, the newest first. */
public final class LogView extends Pane {
    public static final String ID = "org.crossdock.ui.log";

    @Override
    protected Control create(Composite parent) {
        Runs runs = Services.get(Runs.class);
        Grid<Journal.Entry> grid = new Grid<>(parent, "Log", SWT.MULTI);
        grid.column("Time", 22, entry -> Units.moment(entry.at()));
        grid.column("Task", 16, Journal.Entry::task);
        grid.column("Message", 40, Journal.Entry::message)
                .icon(entry -> Optional.of(entry.icon()))
                .grow(1);
        grid.identifyBy(entry -> entry);
        grid.whenEmpty("Runs tell here of their phases, of retries and of what they leave behind.");
        grid.onOpen(entry ->
                MessageDialog.openInformation(Dialogs.parent(), entry.task(), Widgets.literal(entry.message())));
        runs.changed().follow(parent, () -> grid.setRows(runs.journal()));
        return grid.control();
    }
}
