package org.crossdock.engine.report;

import java.util.List;
import java.util.stream.Stream;
import org.crossdock.engine.progress.Amounts;

/** Writes HTML. Whatever it is given stays text. */
final class Page {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <style>
            body { font: 14px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 1040px; margin: 32px auto; padding: 0 20px }
            h1 { font-size: 26px; margin: 0 0 4px }
            h2 { font-size: 18px; margin: 32px 0 8px }
            table { border-collapse: collapse; width: 100%; margin: 8px 0 }
            th, td { text-align: left; vertical-align: top; padding: 5px 10px; border-bottom: 1px solid #d6dbe3 }
            th { color: #5f6b7a; font-weight: 600; background: #f4f6f9 }
            td, li { white-space: pre-wrap; overflow-wrap: anywhere }
            .number { text-align: right; white-space: nowrap }
            .tile { display: inline-block; min-width: 130px; margin: 10px 10px 0 0; padding: 10px 16px; border-radius: 8px; background: #f4f6f9; color: #5f6b7a }
            .tile b { display: block; font-size: 20px; color: #1c2430 }
            .alert { padding: 10px 16px; border-radius: 8px; background: #fdecec; color: #a3252a }
            </style>
            """;

    private final StringBuilder html = new StringBuilder(HEAD);

    Page(String title) {
        element("title", "", title).html.append("</head>\n<body>\n");
        element("h1", "", title);
    }

    Page heading(String text) {
        return element("h2", "", text);
    }

    Page paragraph(String text) {
        return element("p", "", text);
    }

    Page alert(String text) {
        return element("p", "alert", text);
    }

    Page tile(String name, String figure) {
        html.append("<div class=\"tile\">").append(escape(name));
        element("b", "", figure).html.append("</div>\n");
        return this;
    }

    Page list(List<String> items) {
        html.append("<ul>\n");
        items.forEach(item -> element("li", "", item));
        html.append("</ul>\n");
        return this;
    }

    /** A column of {@code Long}s is set as numbers. With no rows, nothing is written. */
    Page table(List<String> headings, Stream<List<Object>> cells) {
        List<List<Object>> rows = cells.toList();
        if (!rows.isEmpty()) {
            html.append("<table>\n");
            row("th", headings, rows.get(0));
            rows.forEach(row -> row("td", row, row));
            html.append("</table>\n");
        }
        return this;
    }

    private void row(String tag, List<?> cells, List<Object> kinds) {
        html.append("<tr>");
        for (int i = 0; i < cells.size(); i++) {
            element(
                    tag,
                    kinds.get(i) instanceof Long ? "number" : "",
                    cells.get(i) instanceof Long number
                            ? Amounts.exact(number)
                            : cells.get(i).toString());
        }
        html.append("</tr>\n");
    }

    private Page element(String tag, String style, String text) {
        html.append(
                "<%s%s>%s</%1$s>\n".formatted(tag, style.isEmpty() ? "" : " class=\"" + style + "\"", escape(text)));
        return this;
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    @Override
    public String toString() {
        return html + "</body>\n</html>\n";
    }
}
