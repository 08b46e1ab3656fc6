package org.crossdock.task.file;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.crossdock.task.file.Buffer.Member;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;

/** Changes the members of one list or mapping, in the style in which it is written. */
final class CollectionEditor {
    private final Buffer buffer;
    private final List<Member> members;
    private final boolean inBrackets;

    CollectionEditor(Buffer buffer, Node collection) {
        this.buffer = buffer;
        this.members = buffer.members(collection);
        this.inBrackets = Nodes.inBrackets(collection);
    }

    void replace(int index, Fragment value) {
        Member member = members.get(index);
        Node old = member.value();
        boolean written = buffer.start(old) < member.end();
        boolean filledBrackets = Nodes.inBrackets(old) && !Nodes.children(old).isEmpty();
        if (written && (inBrackets || filledBrackets || old instanceof ScalarNode && Layout.isInline(value))) {
            buffer.replace(buffer.start(old), member.end(), Layout.inline(value, inBrackets));
            return;
        }
        ScalarNode key = member.key();
        if (inBrackets) {
            buffer.replace(
                    member.start(),
                    member.end(),
                    Layout.inlineEntry(requireNonNull(key).getValue(), value));
            return;
        }
        List<String> lines = key == null ? Layout.item(value) : Layout.entry(key.getValue(), value);
        buffer.replace(
                member.start(),
                buffer.lineEnd(member.end()),
                lines.get(0) + firstLineComment(member) + buffer.below(member.start(), lines.subList(1, lines.size())));
    }

    private String firstLineComment(Member member) {
        int lineEnd = buffer.lineEnd(member.start());
        if (member.end() <= lineEnd) {
            return buffer.slice(member.end(), lineEnd);
        }
        int afterHead = member.key() == null ? member.start() + 1 : buffer.nextToken(buffer.end(member.key())) + 1;
        return buffer.start(member.value()) > lineEnd ? buffer.slice(afterHead, lineEnd) : "";
    }

    void addEntry(int after, String key, Fragment value) {
        insert(after, inBrackets ? List.of(Layout.inlineEntry(key, value)) : Layout.entry(key, value));
    }

    void addItems(List<Fragment> items) {
        insert(
                members.size() - 1,
                items.stream()
                        .flatMap(item -> inBrackets ? Stream.of(Layout.inline(item, true)) : Layout.item(item).stream())
                        .toList());
    }

    private void insert(int after, List<String> parts) {
        Member member = members.get(after);
        if (!inBrackets) {
            int end = buffer.lineEnd(member.end());
            buffer.replace(end, end, buffer.below(member.start(), parts));
        } else if (hasOwnLines(member)) {
            boolean comma = buffer.is(buffer.nextToken(member.end()), ",");
            int end = buffer.lineEnd(member.end());
            String added = buffer.below(
                    member.start(), parts.stream().map(part -> part + ",").toList());
            buffer.replace(end, end, comma ? added : added.substring(0, added.length() - 1));
            buffer.replace(member.end(), member.end(), comma ? "" : ",");
        } else {
            buffer.replace(member.end(), member.end(), ", " + String.join(", ", parts));
        }
    }

    /** Takes the comment at the end of the member's line with it, and leaves those above. Others must remain. */
    void remove(int index) {
        Member member = members.get(index);
        if (hasOwnLines(member)) {
            buffer.replace(buffer.lineStart(member.start()), buffer.nextLine(member.end()), "");
        } else if (!inBrackets) {
            buffer.replace(member.start(), buffer.skip(buffer.lineEnd(member.end()), " \r\n"), "");
        } else if (buffer.is(buffer.nextToken(member.end()), ",")) {
            removeComma(buffer.nextToken(member.end()));
            buffer.replace(member.start(), member.end(), "");
        } else {
            buffer.replace(member.start(), member.end(), "");
            removeComma(buffer.nextToken(members.get(index - 1).end()));
        }
    }

    private void removeComma(int at) {
        int end = buffer.skip(at + 1, " ");
        buffer.replace(at, buffer.is(end, "#") ? at + 1 : end, "");
    }

    private boolean hasOwnLines(Member member) {
        if (!buffer.startsLine(member.start())) {
            return false;
        }
        int next = buffer.skip(member.end(), " \t");
        boolean comma = buffer.is(next, ",");
        return !inBrackets
                || buffer.is(comma ? buffer.skip(next + 1, " \t") : next, "#\r\n")
                        && (comma || !buffer.is(buffer.nextToken(next), ","));
    }

    /** Outside brackets, an item's comments move with it. */
    void move(int from, int to) {
        List<String> texts = new ArrayList<>();
        int[] starts = new int[members.size()];
        int[] ends = new int[members.size()];
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            starts[i] =
                    inBrackets ? member.start() : buffer.withCommentsAbove(member.start(), i == 0 ? 0 : ends[i - 1]);
            ends[i] = inBrackets ? member.end() : buffer.lineEnd(member.end());
            texts.add(buffer.slice(starts[i], ends[i]));
        }
        texts.add(to, texts.remove(from));
        for (int i = Math.max(from, to); i >= Math.min(from, to); i--) {
            buffer.replace(starts[i], ends[i], texts.get(i));
        }
    }
}
