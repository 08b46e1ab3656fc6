package org.crossdock.ui.tasks;

import java.util.List;
import org.crossdock.ui.connections.Connections;
import org.crossdock.ui.kit.Services;
import org.crossdock.ui.tasks.model.Completion;
import org.eclipse.jface.text.DefaultInformationControl;
import org.eclipse.jface.text.IDocument;
import org.eclipse.jface.text.ITextViewer;
import org.eclipse.jface.text.IUndoManager;
import org.eclipse.jface.text.contentassist.CompletionProposal;
import org.eclipse.jface.text.contentassist.ContentAssistant;
import org.eclipse.jface.text.contentassist.ICompletionProposal;
import org.eclipse.jface.text.contentassist.IContentAssistProcessor;
import org.eclipse.jface.text.contentassist.IContentAssistant;
import org.eclipse.jface.text.contentassist.IContextInformation;
import org.eclipse.jface.text.contentassist.IContextInformationValidator;
import org.eclipse.jface.text.presentation.IPresentationReconciler;
import org.eclipse.jface.text.source.ISourceViewer;
import org.eclipse.jface.text.source.SourceViewerConfiguration;
import org.jspecify.annotations.Nullable;

/** Gives the YAML page its completion. */
final class YamlAssistance extends SourceViewerConfiguration implements IContentAssistProcessor {
    @Override
    public IContentAssistant getContentAssistant(ISourceViewer viewer) {
        ContentAssistant assistant = new ContentAssistant();
        assistant.setContentAssistProcessor(this, IDocument.DEFAULT_CONTENT_TYPE);
        assistant.setInformationControlCreator(parent -> new DefaultInformationControl(parent, false));
        assistant.enableAutoInsert(true);
        return assistant;
    }

    /** The task's document has the one history that all pages share. */
    @Override
    public @Nullable IUndoManager getUndoManager(ISourceViewer viewer) {
        return null;
    }

    @Override
    public @Nullable IPresentationReconciler getPresentationReconciler(ISourceViewer viewer) {
        return null;
    }

    @Override
    public ICompletionProposal[] computeCompletionProposals(ITextViewer viewer, int offset) {
        List<String> urls = Services.get(Connections.class).all().stream()
                .map(connection -> connection.server().address().toString())
                .distinct()
                .toList();
        return Completion.at(viewer.getDocument().get(), offset, urls).stream()
                .map(found -> new CompletionProposal(
                        found.text(),
                        offset - found.typed(),
                        found.typed(),
                        found.text().length(),
                        null,
                        found.label(),
                        null,
                        found.help()))
                .toArray(ICompletionProposal[]::new);
    }

    @Override
    public IContextInformation[] computeContextInformation(ITextViewer viewer, int offset) {
        return new IContextInformation[0];
    }

    @Override
    public char[] getCompletionProposalAutoActivationCharacters() {
        return new char[0];
    }

    @Override
    public char[] getContextInformationAutoActivationCharacters() {
        return new char[0];
    }

    @Override
    public @Nullable String getErrorMessage() {
        return null;
    }

    @Override
    public @Nullable IContextInformationValidator getContextInformationValidator() {
        return null;
    }
}
