package org.crossdock.ui.kit;

import org.eclipse.jface.resource.FontDescriptor;
import org.eclipse.jface.resource.FontRegistry;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.Font;

/** The few type faces of the workbench. */
public final class Fonts {
    private Fonts() {}

    public static Font plain() {
        return JFaceResources.getDefaultFont();
    }

    public static Font bold() {
        return derived(0, SWT.BOLD);
    }

    public static Font small() {
        return derived(-1, SWT.NORMAL);
    }

    public static Font title() {
        return derived(4, SWT.BOLD);
    }

    public static Font code() {
        return JFaceResources.getTextFont();
    }

    private static Font derived(int points, int style) {
        String key = Fonts.class.getName() + points + "/" + style;
        FontRegistry registry = JFaceResources.getFontRegistry();
        if (!registry.hasValueFor(key)) {
            registry.put(
                    key,
                    FontDescriptor.createFrom(plain())
                            .increaseHeight(points)
                            .setStyle(style)
                            .getFontData());
        }
        return registry.get(key);
    }
}
