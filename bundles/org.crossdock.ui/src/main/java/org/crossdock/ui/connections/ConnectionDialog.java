package org.crossdock.ui.connections;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.crossdock.engine.Engine;
import org.crossdock.spi.Browser;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.Endpoint;
import org.crossdock.spi.Problem;
import org.crossdock.spi.UnknownHostKey;
import org.crossdock.task.ServerSpec;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Dialogs;
import org.crossdock.ui.kit.Fonts;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.LargeDialog;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Widgets;
import org.eclipse.jface.dialogs.IDialogConstants;
import org.eclipse.jface.dialogs.IMessageProvider;
import org.eclipse.swt.SWT;
import org.eclipse.swt.layout.GridData;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Control;
import org.jspecify.annotations.Nullable;

/** Creates or edits a connection, and tests it. */
public final class ConnectionDialog extends LargeDialog {
    private static final int TEST = IDialogConstants.CLIENT_ID;

    private final Connections connections = Services.get(Connections.class);
    private final Passwords passwords = Services.get(Passwords.class);

    private final ConnectionDraft draft;
    private final Optional<ServerSpec> before;
    private @Nullable ConnectionForm form;
    private @Nullable Composite findings;
    private @Nullable Background tester;

    private ConnectionDialog(String title, ConnectionDraft draft, Optional<ServerSpec> before) {
        super(title, Icon.SERVER);

        this.draft = draft;
        this.before = before;
    }

    /** Empty where the user cancels. */
    public static Optional<Connection> add() {
        ConnectionDraft draft = new ConnectionDraft(Connection.newId());
        draft.set(ConnectionDraft.Field.SCHEME, "mysql");
        return new ConnectionDialog("New Connection", draft, Optional.empty()).open() == OK
                ? Optional.of(draft.connection())
                : Optional.empty();
    }

    public static void edit(Connection connection) {
        new ConnectionDialog("Edit Connection", ConnectionDraft.of(connection), Optional.of(connection.server()))
                .open();
    }

    public static void duplicate(Connection original) {
        String name = Services.get(Connections.class).unusedName(original.name());
        Connection copy = new Connection(Connection.newId(), name, original.server(), original.production());
        new ConnectionDialog("New Connection", ConnectionDraft.of(copy), Optional.of(original.server())).open();
    }

    public static void delete(List<Connection> doomed) {
        String question = "Delete these connections and their saved passwords? The databases stay as they are."
                + Dialogs.listed(doomed.stream().map(Connection::name).toList());
        if (Dialogs.confirm("Delete Connection", question, "Delete")) {
            Connections connections = Services.get(Connections.class);
            doomed.forEach(connections::delete);
            doomed.forEach(connection -> Services.get(Passwords.class).release(connection.server(), connections.all()));
        }
    }

    @Override
    protected void fill(Composite body) {
        form = new ConnectionForm(body, draft, before, this::validate);
        findings = Widgets.styled(Widgets.grid(Widgets.scrolling(body), 3, 10), "card");
        ((GridData) findings.getParent().getLayoutData()).heightHint = convertHeightInCharsToPixels(11);
        tester = new Background(body);
    }

    @Override
    protected void createButtonsForButtonBar(Composite parent) {
        createButton(parent, TEST, "&Test", false);
        createButton(parent, CANCEL, "Cancel", false);
        createButton(parent, OK, "Save", true);
        validate(List.of());
    }

    @Override
    protected void buttonPressed(int id) {
        if (id == TEST) {
            test();
        } else {
            super.buttonPressed(id);
        }
    }

    @Override
    protected void okPressed() {
        Connection connection = draft.connection();
        TypedPassword password = requireNonNull(form).password();
        TypedPassword sshPassword = form.sshPassword();
        getButton(OK).setEnabled(false);
        new Background(getShell())
                .fetch(
                        "Saving " + connection.name(),
                        () -> {
                            Optional<Connection> replaced = connections.find(connection.id());
                            password.store(passwords, Account.of(connection.server()));
                            connection.server().ssh().ifPresent(ssh -> sshPassword.store(passwords, Account.of(ssh)));
                            connections.save(connection);
                            replaced.ifPresent(old -> passwords.release(old.server(), connections.all()));
                            return connection;
                        },
                        saved -> super.okPressed(),
                        problems -> {
                            getButton(OK).setEnabled(true);
                            show(Finding.of(problems));
                        });
    }

    private void test() {
        ServerSpec server = draft.connection().server();
        TypedPassword password = requireNonNull(form).password();
        TypedPassword sshPassword = form.sshPassword();
        Engine engine = Services.get(Engine.class);
        AtomicReference<UnknownHostKey> unknown = new AtomicReference<>();
        show(List.of(new Finding(Icon.REFRESH, "Testing", "Connecting to " + server.address() + "…")));
        requireNonNull(tester)
                .fetch(
                        "Testing " + server.address(),
                        () -> passwords.using(password.typed().isPresent() ? List.of() : List.of(server), unused -> {
                            Endpoint endpoint = new Endpoint(
                                    server.address(),
                                    password.forTest(passwords, Account.of(server)),
                                    server.tls(),
                                    server.ssh().map(ssh -> ssh.with(sshPassword.forTest(passwords, Account.of(ssh)))));
                            try (Browser browser = engine.browse(endpoint)) {
                                return browser.report();
                            } catch (CrossdockException failure) {
                                if (failure.getCause() instanceof UnknownHostKey key) {
                                    unknown.set(key);
                                }
                                throw failure;
                            }
                        }),
                        report -> show(Finding.of(report)),
                        problems -> {
                            show(Finding.of(problems));
                            Optional.ofNullable(unknown.get()).ifPresent(this::offerTrust);
                        });
    }

    /** The button goes with the findings, so any edit or new test removes it. */
    private void offerTrust(UnknownHostKey key) {
        Composite panel = requireNonNull(findings);
        Button trust = Widgets.button(panel, "Trust This &Key…", () -> {
            if (HostKeys.offer(key)) {
                test();
            }
        });
        trust.setLayoutData(new GridData(SWT.END, SWT.CENTER, false, false, 3, 1));
        Widgets.reflow(panel);
        panel.layout();
    }

    private void validate(List<Problem> urlProblems) {
        String request = "";
        try {
            CrossdockException.throwIfAny(urlProblems);
            Connection connection = draft.connection();
            if (connections.all().stream()
                    .anyMatch(other -> other.name().equals(connection.name())
                            && !other.id().equals(connection.id()))) {
                request = "Another connection is named " + connection.name() + ". Enter another name.";
            }
        } catch (CrossdockException failure) {
            request = failure.problems().get(0).cause() + " "
                    + failure.problems().get(0).remedy();
        }
        setMessage(
                request.isEmpty()
                        ? "Test the connection, then save it. Its password never goes into a task file."
                        : request,
                request.isEmpty() ? IMessageProvider.NONE : IMessageProvider.INFORMATION);
        getButton(OK).setEnabled(request.isEmpty());
        getButton(TEST).setEnabled(request.isEmpty());
        requireNonNull(tester).forget();
        show(List.of(new Finding(
                Icon.INFO,
                "Not tested",
                "Test shows the version, role, encryption and privileges, and whether changes can be streamed.")));
    }

    private void show(List<Finding> lines) {
        Composite panel = requireNonNull(findings);
        if (lines.equals(panel.getData())) {
            return;
        }
        panel.setData(lines);
        Stream.of(panel.getChildren()).forEach(Control::dispose);
        for (Finding line : lines) {
            Widgets.label(panel, "").setImage(line.icon().image());
            Widgets.label(panel, line.topic()).setFont(Fonts.bold());
            Widgets.selectable(panel, SWT.NONE, "card").setText(line.text());
        }
        Stream.of(panel.getChildren())
                .filter(child -> child.getLayoutData() == null)
                .forEach(child -> child.setLayoutData(new GridData(SWT.BEGINNING, SWT.BEGINNING, false, false)));
        Widgets.reflow(panel);
        panel.layout();
    }
}
