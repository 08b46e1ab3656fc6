package org.crossdock.ui.kit;

import java.util.Arrays;
import java.util.List;
import org.eclipse.core.runtime.IAdaptable;
import org.eclipse.jface.resource.ImageDescriptor;
import org.eclipse.ui.IEditorInput;
import org.eclipse.ui.IEditorPart;
import org.eclipse.ui.IElementFactory;
import org.eclipse.ui.IMemento;
import org.eclipse.ui.IPersistableElement;
import org.jspecify.annotations.Nullable;

/**
 * What an editor shows. It is remembered with the layout.
 *
 * @param keys what the editor needs to find its subject, such as a file's path
 */
public record Input(String editorId, String name, List<String> keys) implements IEditorInput, IPersistableElement {
    public static Input of(IEditorPart editor) {
        return (Input) editor.getEditorInput();
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public @Nullable ImageDescriptor getImageDescriptor() {
        return null;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public String getToolTipText() {
        return name;
    }

    @Override
    public IPersistableElement getPersistable() {
        return this;
    }

    @Override
    public <T> @Nullable T getAdapter(Class<T> type) {
        return null;
    }

    @Override
    public String getFactoryId() {
        return "org.crossdock.ui.input";
    }

    @Override
    public void saveState(IMemento memento) {
        memento.putString("editor", editorId);
        memento.putString("name", name);
        keys.forEach(key -> memento.createChild("key").putString("value", key));
    }

    /** Restores an input at the next start. */
    public static final class Factory implements IElementFactory {
        @Override
        public IAdaptable createElement(IMemento memento) {
            return new Input(
                    memento.getString("editor"),
                    memento.getString("name"),
                    Arrays.stream(memento.getChildren("key"))
                            .map(key -> key.getString("value"))
                            .toList());
        }
    }
}
