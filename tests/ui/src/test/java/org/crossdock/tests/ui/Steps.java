package org.crossdock.tests.ui;

import static org.crossdock.tests.ui.Bot.click;
import static org.crossdock.tests.ui.Bot.dialog;
import static org.crossdock.tests.ui.Bot.figure;
import static org.crossdock.tests.ui.Bot.find;
import static org.crossdock.tests.ui.Bot.menu;
import static org.crossdock.tests.ui.Bot.noDialog;
import static org.crossdock.tests.ui.Bot.tab;
import static org.crossdock.tests.ui.Bot.type;

import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Button;
import org.eclipse.swt.widgets.Event;

/** What many visits do. */
final class Steps {
    static final String MASTER_PASSWORD = "correct horse";

    private Steps() {}

    static void fillConnection(String name, String url, String password) {
        menu("File", "New Connection");
        dialog("New Connection");
        type("Name", name);
        type("URL", url);
        type("Password", password);
    }

    /** The password is kept only until the workbench ends. */
    static void connect(String name, String url, String password) {
        fillConnection(name, url, password);
        click("Save in secure storage");
        save();
        noDialog();
    }

    static void save() {
        Button save = find(Button.class, "Save");
        Bot.act(() -> save.notifyListeners(SWT.Selection, new Event()));
    }

    static void chooseMasterPassword() {
        dialog("Master Password");
        type("Password", MASTER_PASSWORD);
        type("Repeat", MASTER_PASSWORD);
        click("OK");
    }

    static void answer(String title, String password) {
        dialog(title);
        type("Password", password);
        click("OK");
    }

    /** Waits until the monitor's title passes. */
    static void monitorSays(String words) {
        figure("Title", title -> title.contains(" · " + words));
    }

    /** The number that a figure of the monitor shows, once it passes. */
    static long count(String name, Predicate<Long> passes) {
        return number(figure(name, text -> passes.test(number(text))));
    }

    static String yaml(Predicate<String> passes) {
        tab("YAML");
        return figure("YAML", passes);
    }

    private static long number(String figure) {
        Matcher number = Pattern.compile(": ([\\d,]+)").matcher(figure);
        return number.find() ? Long.parseLong(number.group(1).replace(",", "")) : -1;
    }
}
