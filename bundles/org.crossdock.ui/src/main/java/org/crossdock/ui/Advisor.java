package org.crossdock.ui;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.crossdock.task.formats.TaskInput;
import org.crossdock.ui.kit.Background;
import org.crossdock.ui.kit.Icon;
import org.crossdock.ui.kit.Parts;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.kit.Theme;
import org.crossdock.ui.runs.RunActions;
import org.crossdock.ui.runs.Runs;
import org.crossdock.ui.runs.Status;
import org.crossdock.ui.tasks.TaskActions;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.graphics.Rectangle;
import org.eclipse.swt.widgets.Display;
import org.eclipse.swt.widgets.Shell;
import org.eclipse.ui.IEditorReference;
import org.eclipse.ui.application.IWorkbenchConfigurer;
import org.eclipse.ui.application.IWorkbenchWindowConfigurer;
import org.eclipse.ui.application.WorkbenchAdvisor;
import org.eclipse.ui.application.WorkbenchWindowAdvisor;

/** Sets up the window, and what happens when it opens and closes. */
final class Advisor extends WorkbenchAdvisor {
    private static final Point SIZE = new Point(1440, 900);

    private final List<String> arguments;
    private Map<Path, Status> statuses = Map.of();

    Advisor(List<String> arguments) {
        this.arguments = arguments;
    }

    @Override
    public void initialize(IWorkbenchConfigurer configurer) {
        configurer.setSaveAndRestore(true);
        Theme.registerColours();
    }

    @Override
    public String getInitialWindowPerspectiveId() {
        return "org.crossdock.ui.perspective";
    }

    @Override
    public WorkbenchWindowAdvisor createWorkbenchWindowAdvisor(IWorkbenchWindowConfigurer window) {
        return new WorkbenchWindowAdvisor(window) {
            @Override
            public void preWindowOpen() {
                Rectangle screen = Display.getCurrent().getPrimaryMonitor().getClientArea();
                window.setInitialSize(new Point(Math.min(SIZE.x, screen.width), Math.min(SIZE.y, screen.height)));
                window.setTitle("Crossdock");
                window.setShowProgressIndicator(true);
                org.eclipse.jface.window.Window.setDefaultImages(
                        new Image[] {Icon.CROSSDOCK.image(2), Icon.CROSSDOCK.image(4)});
            }
        };
    }

    @Override
    public void postStartup() {
        Shell shell = Parts.window().getShell();
        shell.setImages(org.eclipse.jface.window.Window.getDefaultImages());
        Runs runs = Services.get(Runs.class);
        runs.changed().follow(shell, () -> {
            if (!runs.statuses().equals(statuses)) {
                statuses = runs.statuses();
                Parts.refreshCommands();
            }
        });
        List<Path> open = filesAfter("--open");
        if (!open.isEmpty()) {
            TaskActions.openOrImport(
                    new TaskInput(
                            open.get(0),
                            filesAfter("--source-config"),
                            filesAfter("--secret-key-file").stream().findFirst()),
                    arguments.contains("--run") ? RunActions::start : file -> {});
        } else if (Parts.page().getEditorReferences().length == 0) {
            Welcome.open();
        }
        if (!arguments.contains("--run")) {
            Background.onUi(shell, RunActions::offerToResume);
        }
    }

    private List<Path> filesAfter(String option) {
        return IntStream.range(1, arguments.size())
                .filter(at -> arguments.get(at - 1).equals(option))
                .mapToObj(at -> Path.of(arguments.get(at)))
                .toList();
    }

    @Override
    public boolean preShutdown() {
        // Unsaved tasks first: the user may yet cancel there, and the runs would then have stopped for nothing.
        return Parts.page()
                        .closeEditors(
                                Stream.of(Parts.page().getEditorReferences())
                                        .filter(IEditorReference::isDirty)
                                        .toArray(IEditorReference[]::new),
                                true)
                && RunActions.mayQuit();
    }
}
