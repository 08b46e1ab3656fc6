package org.crossdock.ui.connections;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Grid;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Tone;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.Dialog;
import org.eclipse.jface.layout.GridDataFactory;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.jspecify.annotations.Nullable;

/** The connections to choose one from, with a way to add one. */
public final class ConnectionList {
    private final Connections connections = Services.get(Connections.class);
    private final Grid<Connection> grid;

    public ConnectionList(Composite parent, String name, Consumer<Connection> chosen) {
        grid = new Grid<>(parent, name, SWT.BORDER);
        grid.column("Connection", 22, Connection::name)
                .icon(connection -> Optional.of(connection.icon()))
                .grow(1);
        grid.column("URL", 36, connection -> connection.server().address().toString())
                .grow(2);
        grid.column("", 12, connection -> connection.production() ? "production" : "")
                .tinted(connection -> Tone.DANGER);
        grid.whenEmpty("No connections yet. Add one below.");
        grid.setRows(connections.all());
        grid.onSelect(() -> grid.selected().ifPresent(chosen));
        Widgets.button(
                        parent,
                        "New &Connection…",
                        Icon.NEW_CONNECTION,
                        () -> ConnectionDialog.add().ifPresent(added -> {
                            select(added);
                            chosen.accept(added);
                        }))
                .setLayoutData(new GridData());
    }

    /** Lists the connections as they are now, and selects the one given. */
    public void select(@Nullable Connection connection) {
        List<Connection> all = connections.all();
        grid.setRows(all);
        grid.control().setSelection(connection == null ? -1 : all.indexOf(connection));
    }

    /** Asks in a dialog. Empty where the user cancels. */
    public static Optional<Connection> choose(String title) {
        AtomicReference<Connection> choice = new AtomicReference<>();
        Dialog dialog = new Dialog(Dialogs.parent()) {
            @Override
            protected Control createDialogArea(Composite parent) {
                getShell().setText(title);
                Composite area = Widgets.grid((Composite) super.createDialogArea(parent), 1, Widgets.MARGIN);
                GridDataFactory.fillDefaults()
                        .hint(convertWidthInCharsToPixels(90), convertHeightInCharsToPixels(18))
                        .applyTo(area);
                new ConnectionList(area, title, choice::set).grid.onOpen(connection -> okPressed());
                return area;
            }
        };
        return dialog.open() == Dialog.OK ? Optional.ofNullable(choice.get()) : Optional.empty();
    }
}
