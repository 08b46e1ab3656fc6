package org.crossdock.task.file;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import org.crossdock.task.TextFiles;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.scanner.ScannerImpl;
import org.yaml.snakeyaml.tokens.CommentToken;
import org.yaml.snakeyaml.tokens.Token;

/** Keeps passwords in comments, such as a line that was commented out, from leaving with an exported file. */
final class CommentSecrets {
    private static final String NOTICE = "# (left out, since it seemed to hold a password)";
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)(pass(word|wd|phrase)|pwd)[\"']?\\s*[:=]\\s*+(?![\"']?\\$\\{)\\S|://[^\\s/:@]*:\\S*@");

    private CommentSecrets() {}

    static String leaveOut(String text, List<String> passwords) {
        LoaderOptions options = new LoaderOptions().setProcessComments(true);
        options.setCodePointLimit(TextFiles.LIMIT);
        ScannerImpl scanner = new ScannerImpl(YamlSyntax.reader(text), options);
        Deque<Token> lastFirst = new ArrayDeque<>();
        while (!scanner.checkToken(Token.ID.StreamEnd)) {
            if (scanner.getToken() instanceof CommentToken comment
                    && (PASSWORD.matcher(comment.getValue()).find()
                            || passwords.stream().anyMatch(comment.getValue()::contains))) {
                lastFirst.push(comment);
            }
        }
        Buffer buffer = new Buffer(text);
        for (Token comment : lastFirst) {
            int start = buffer.offset(comment.getStartMark());
            buffer.replace(start, buffer.lineEnd(start), NOTICE);
        }
        return buffer.toString();
    }
}
