package org.crossdock.ui;

import java.util.List;
import org.crossdock.ui.browser.BrowserView;
import org.crossdock.ui.runs.LogView;
import org.crossdock.ui.runs.RunsView;
import org.crossdock.ui.tasks.ProblemsView;
import org.crossdock.ui.tasks.TasksView;
import org.eclipse.ui.IFolderLayout;
import org.eclipse.ui.IPageLayout;
import org.eclipse.ui.IPerspectiveFactory;

/** The first layout: what there is on the left, what happened below, and the editors between. */
public final class Perspective implements IPerspectiveFactory {
    @Override
    public void createInitialLayout(IPageLayout layout) {
        layout.createFolder("left", IPageLayout.LEFT, 0.24f, layout.getEditorArea())
                .addView(BrowserView.ID);
        layout.createFolder("tasks", IPageLayout.BOTTOM, 0.78f, "left").addView(TasksView.ID);
        IFolderLayout bottom = layout.createFolder("bottom", IPageLayout.BOTTOM, 0.82f, layout.getEditorArea());
        List.of(RunsView.ID, ProblemsView.ID, LogView.ID, IPageLayout.ID_PROGRESS_VIEW)
                .forEach(bottom::addView);
    }
}
