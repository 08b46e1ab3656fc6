package org.crossdock.ui.kit;

import java.io.IOException;
import java.util.Locale;
import org.eclipse.core.runtime.preferences.IEclipsePreferences;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.jface.preference.JFacePreferences;
import org.eclipse.jface.resource.ColorRegistry;
import org.eclipse.ui.PlatformUI;
import org.osgi.service.prefs.BackingStoreException;

/** The light and the dark look. A switch takes a restart, as widgets keep the colours they were made with. */
public enum Theme {
    LIGHT,
    DARK;

    private static final String NODE = "org.eclipse.e4.ui.css.swt.theme";
    private static final String KEY = "themeid";
    private static final Theme AT_START =
            DARK.id().equals(InstanceScope.INSTANCE.getNode(NODE).get(KEY, "")) ? DARK : LIGHT;

    public static Theme current() {
        return AT_START;
    }

    public void useFromNextStart() {
        IEclipsePreferences preferences = InstanceScope.INSTANCE.getNode(NODE);
        preferences.put(KEY, id());
        try {
            preferences.flush();
        } catch (BackingStoreException failure) {
            throw Failures.cannotWrite(Services.workspace(".metadata"), new IOException(failure));
        }
    }

    /** Gives the style sheet its colours, and those parts of the platform that it does not reach. */
    public static void registerColours() {
        ColorRegistry colours =
                PlatformUI.getWorkbench().getThemeManager().getCurrentTheme().getColorRegistry();
        for (Tone tone : Tone.values()) {
            colours.put(
                    "org.crossdock." + tone.name().toLowerCase(Locale.ROOT),
                    tone.color().getRGB());
        }
        colours.put(
                JFacePreferences.CONTENT_ASSIST_BACKGROUND_COLOR,
                Tone.CARD.color().getRGB());
        colours.put(
                JFacePreferences.CONTENT_ASSIST_FOREGROUND_COLOR,
                Tone.TEXT.color().getRGB());
    }

    private String id() {
        return "org.crossdock." + name().toLowerCase(Locale.ROOT);
    }
}
