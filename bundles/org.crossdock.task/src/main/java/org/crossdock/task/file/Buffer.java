package org.crossdock.task.file;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A text under edit, and where its nodes stand. Places hold only up to the first change, so edit from the end. */
final class Buffer {
    /**
     * A key with its value, or an item with its dash.
     *
     * @param key null for an item
     */
    record Member(@Nullable ScalarNode key, Node value, int start, int end) {}

    private final StringBuilder text;
    private final int[] offsetOfCodePoint;
    private final String newline;

    Buffer(String original) {
        text = new StringBuilder(original);
        offsetOfCodePoint = IntStream.rangeClosed(0, original.length())
                .filter(at -> at == original.length() || !Character.isLowSurrogate(original.charAt(at)))
                .toArray();
        newline = original.contains("\r\n") ? "\r\n" : "\n";
    }

    List<Member> members(Node collection) {
        List<Member> members = new ArrayList<>();
        if (collection instanceof SequenceNode list) {
            int after = start(list);
            for (Node item : list.getValue()) {
                int start = Nodes.inBrackets(list) ? start(item) : nextToken(after);
                after = end(item);
                members.add(new Member(null, item, start, after));
            }
        }
        Nodes.entries(collection)
                .forEach(entry -> members.add(new Member(
                        entry.getKeyNode() instanceof ScalarNode key ? key : null,
                        entry.getValueNode(),
                        start(entry.getKeyNode()),
                        end(entry.getValueNode()))));
        return members;
    }

    int start(Node node) {
        return offset(node.getStartMark());
    }

    /** Just past the node's last character. The parser's own mark of a block lies beyond the comments that follow it. */
    int end(Node node) {
        if (!(node instanceof ScalarNode) && !Nodes.inBrackets(node)) {
            List<Node> children = Nodes.children(node);
            return end(children.get(children.size() - 1));
        }
        int end = offset(node.getEndMark());
        while (end > start(node) && is(end - 1, " \r\n")) {
            end--;
        }
        return end;
    }

    int lineStart(int at) {
        while (at > 0 && !is(at - 1, "\r\n") && !(at == 1 && is(0, "\ufeff"))) {
            at--;
        }
        return at;
    }

    int lineEnd(int at) {
        while (at < text.length() && !is(at, "\r\n")) {
            at++;
        }
        return at;
    }

    int nextLine(int at) {
        int end = lineEnd(at);
        return Math.min(text.length(), end + (is(end, "\r") && is(end + 1, "\n") ? 2 : 1));
    }

    boolean startsLine(int at) {
        while (is(at - 1, " ")) {
            at--;
        }
        return at == 0 || is(at - 1, "\r\n\ufeff");
    }

    /** The start of the line, or of the comment lines directly above it, back to the given limit. */
    int withCommentsAbove(int at, int limit) {
        int start = lineStart(at);
        while (start > 1) {
            int above = lineStart(start - (is(start - 2, "\r") ? 2 : 1));
            if (above < limit || !is(skip(above, " "), "#")) {
                break;
            }
            start = above;
        }
        return start;
    }

    /** Skips blanks, line ends and comments. */
    int nextToken(int at) {
        at = skip(at, " \t\r\n");
        while (is(at, "#")) {
            at = skip(lineEnd(at), " \t\r\n");
        }
        return at;
    }

    int skip(int at, String characters) {
        while (is(at, characters)) {
            at++;
        }
        return at;
    }

    boolean is(int at, String characters) {
        return at >= 0 && at < text.length() && characters.indexOf(text.charAt(at)) >= 0;
    }

    /** Each line after a line break, and in the column of the given place. */
    String below(int place, List<String> lines) {
        String margin = newline + " ".repeat(place - lineStart(place));
        return lines.stream().map(line -> margin + line).collect(joining());
    }

    /** Adds lines at the end of the text. */
    void append(List<String> lines) {
        if (lineStart(text.length()) < text.length()) {
            text.append(newline);
        }
        lines.forEach(line -> text.append(line).append(newline));
    }

    String slice(int from, int to) {
        return text.substring(from, to);
    }

    void replace(int from, int to, String replacement) {
        text.replace(from, to, replacement);
    }

    int offset(Mark mark) {
        return offsetOfCodePoint[mark.getIndex()];
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
