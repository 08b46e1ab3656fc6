package org.crossdock.ui.kit;

import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.eclipse.core.commands.AbstractHandler;
import org.eclipse.core.commands.ExecutionEvent;
import org.eclipse.jface.action.MenuManager;
import org.eclipse.jface.viewers.ISelection;
import org.eclipse.jface.viewers.ISelectionProvider;
import org.eclipse.jface.viewers.IStructuredSelection;
import org.eclipse.swt.widgets.Control;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IWorkbenchPage;
import org.eclipse.ui.IWorkbenchPartSite;
import org.eclipse.ui.IWorkbenchWindow;
import org.eclipse.ui.PartInitException;
import org.eclipse.ui.PlatformUI;
import org.eclipse.ui.handlers.IHandlerService;
import org.eclipse.ui.services.IEvaluationService;
import org.jspecify.annotations.Nullable;

/** The window, and the views and editors in it. */
public final class Parts {
    private Parts() {}

    public static IWorkbenchWindow window() {
        return PlatformUI.getWorkbench().getWorkbenchWindows()[0];
    }

    public static IWorkbenchPage page() {
        return window().getActivePage();
    }

    public static IEditorPart open(Input input) {
        try {
            return page().openEditor(input, input.editorId());
        } catch (PartInitException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Brings a view into sight without giving it the focus, unless the user has closed it. */
    public static void raise(String viewId) {
        try {
            if (page().findViewReference(viewId) != null) {
                page().showView(viewId, null, IWorkbenchPage.VIEW_VISIBLE);
            }
        } catch (PartInitException failure) {
            throw new IllegalStateException(failure);
        }
    }

    /** Makes a standard command, such as Delete or Refresh, do the action while the part is active. */
    public static void handle(IWorkbenchPartSite site, String commandId, BooleanSupplier enabled, Runnable action) {
        site.getService(IHandlerService.class).activateHandler(commandId, new AbstractHandler() {
            @Override
            public boolean isEnabled() {
                return enabled.getAsBoolean();
            }

            @Override
            public @Nullable Object execute(ExecutionEvent event) {
                Dialogs.reporting(site.getRegisteredName(), action);
                return null;
            }
        });
    }

    /** Publishes a control's selection, and gives it the context menu that plugin.xml declares under the part's id. */
    public static void connect(IWorkbenchPartSite site, Control control, ISelectionProvider selection) {
        MenuManager menu = new MenuManager();
        control.setMenu(menu.createContextMenu(control));
        site.registerContextMenu(menu, selection);
        site.setSelectionProvider(selection);
        selection.addSelectionChangedListener(event -> refreshCommands());
    }

    public static <T> List<T> selected(@Nullable ISelection selection, Class<T> type) {
        return selection instanceof IStructuredSelection items
                ? Arrays.stream(items.toArray())
                        .filter(type::isInstance)
                        .map(type::cast)
                        .toList()
                : List.of();
    }

    /** Has the menus and the tool bar ask their handlers again whether they are enabled. */
    public static void refreshCommands() {
        Services.get(IEvaluationService.class).requestEvaluation("org.crossdock.ui.state");
    }
}
