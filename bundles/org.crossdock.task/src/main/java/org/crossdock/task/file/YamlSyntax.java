package org.crossdock.task.file;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.crossdock.spi.Problem;
import org.crossdock.task.TextFiles;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Turns text into YAML nodes. The parser's own messages quote the text, which may hold a password, so none is passed on. */
public final class YamlSyntax {
    private static final String QUOTE_IT =
            "Put a value in single quotes if it starts with a symbol or holds \": \" or \" #\".";

    private static final Pattern IDLE_BLANKS = Pattern.compile("(?m)(?<![ \t])[ \t]++$|^[ -]*+[a-z-]++:[ \t]++");
    private static final Pattern OPEN_QUOTE = Pattern.compile("[^#\"']*[:-] +(\"[^\"]*|'[^']*)");

    private final String text;
    private final Path origin;
    private final boolean takesAnchors;

    private YamlSyntax(String text, Path origin, boolean takesAnchors) {
        this.text = text;
        this.origin = origin;
        this.takesAnchors = takesAnchors;
    }

    /** Null where the text holds nothing but comments. */
    static @Nullable Node compose(String text, Path origin) {
        if (text.length() > TextFiles.LIMIT) {
            throw TextFiles.tooLarge(origin, "task file");
        }
        return new YamlSyntax(text, origin, false).compose();
    }

    /** For another tool's file. A node may then be shared, or hold itself. */
    public static @Nullable Node composeWithAnchors(String text, Path origin) {
        return new YamlSyntax(text, origin, true).compose();
    }

    /** The parser refuses a tab even after a key or at the end of a line. Spaces in its place keep every position. */
    static StreamReader reader(String text) {
        return new StreamReader(
                IDLE_BLANKS.matcher(text).replaceAll(blanks -> blanks.group().replace('\t', ' ')));
    }

    static Problem problem(Path origin, int line, String cause, String remedy) {
        return new Problem(Problem.Code.BAD_TASK, origin + ":" + line, cause, remedy);
    }

    private @Nullable Node compose() {
        refuseControlCharacters();
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(TextFiles.LIMIT);
        ParserImpl parser = new ParserImpl(reader(text), options) {
            @Override
            public Event getEvent() {
                return plain(super.getEvent());
            }
        };
        try {
            return new Composer(parser, new Resolver(), options).getSingleNode();
        } catch (MarkedYAMLException e) {
            throw explain(e).exception();
        } catch (YAMLException | NumberFormatException e) {
            throw problem(
                            origin,
                            1,
                            "The file is nested too deeply, or is not YAML.",
                            "Check that this is the right file.")
                    .exception();
        }
    }

    private void refuseControlCharacters() {
        int line = 1;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int character = text.codePointAt(at);
            if (!StreamReader.isPrintable(character)) {
                throw problem(
                                origin,
                                line,
                                "The line holds the control character U+%04X.".formatted(character),
                                "Remove it, and save the file as UTF-8 text.")
                        .exception();
            }
            line += character == '\n' ? 1 : 0;
        }
    }

    /** An unquoted value that starts with a symbol would otherwise lose its first word without a sign. */
    private Event plain(Event event) {
        boolean tagged = event instanceof ScalarEvent scalar && scalar.getTag() != null
                || event instanceof CollectionStartEvent start && start.getTag() != null;
        if (tagged || !takesAnchors && event instanceof NodeEvent node && node.getAnchor() != null) {
            throw symbol(event.getStartMark()).exception();
        }
        return event;
    }

    private Problem symbol(Mark mark) {
        return at(
                mark,
                "A value starts with *, & or !, which YAML takes for an alias, an anchor or a tag. Task files have none.",
                "Put the value in quotes, as in \"*.orders\", or write it out in full.");
    }

    private Problem explain(MarkedYAMLException error) {
        Mark mark = error.getProblemMark();
        Mark start = Objects.requireNonNullElse(error.getContextMark(), mark);
        String said = error.getContext() + " " + error.getProblem();
        String line = line(mark);
        if (said.contains("(TAB)") || line.matches(" *\t.*")) {
            return at(mark, "The line has a tab where YAML allows only spaces.", "Replace the tab with spaces.");
        }
        for (Mark place : List.of(start, mark)) {
            if (line(place).contains("\u00a0")) {
                return at(place, "The line holds no-break spaces.", "Replace them with plain spaces.");
            }
        }
        if (line.startsWith("```")) {
            return at(mark, "The line is a Markdown code fence.", "Remove it.");
        }
        if (said.matches("(?s).*(alias|anchor|tag).*")) {
            return symbol(mark);
        }
        if (said.contains("escape")) {
            return at(
                    mark,
                    "A backslash within double quotes starts an escape that YAML does not know.",
                    "Put the value in single quotes.");
        }
        if (said.contains("single document")) {
            return at(mark, "A second YAML document starts here.", "Keep one task in a file.");
        }
        // The parser runs on to the next quote, and so fails far from the cause.
        long beforeOpenQuote =
                text.lines().takeWhile(OPEN_QUOTE.asMatchPredicate().negate()).count();
        boolean open = beforeOpenQuote <= mark.getLine()
                && beforeOpenQuote < text.lines().count();
        if (open || said.contains("quoted scalar")) {
            int opened = open ? (int) beforeOpenQuote : start.getLine();
            return problem(origin, opened + 1, "A quote opened here is not closed.", "Close it.");
        }
        if (said.contains("simple key")) {
            return at(start, "The line is not of the form key: value.", "Put a colon and a space after the key.");
        }
        if (said.contains("flow")) {
            return at(
                    start,
                    "A [ or { opened here is not closed, or a comma is missing within it.",
                    "Close it, and put values that hold brackets, braces or commas in quotes.");
        }
        return at(
                mark,
                "The YAML is not valid at column " + (mark.getColumn() + 1) + ".",
                "Line the key up with its neighbours, and check the line above for a missing colon or space. "
                        + QUOTE_IT);
    }

    private String line(Mark mark) {
        return text.lines().skip(mark.getLine()).findFirst().orElse("");
    }

    private Problem at(Mark mark, String cause, String remedy) {
        return problem(origin, mark.getLine() + 1, cause, remedy);
    }
}
