package org.crossdock.connector.redis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A server's answer. Nil has no bytes, no items and the number -1. */
record Reply(Kind kind, byte[] bytes, long number, List<Reply> items) {
    private static final byte[] NONE = {};

    enum Kind {
        TEXT,
        NUMBER,
        LIST,
        NIL,
        ERROR
    }

    static Reply read(Input in) throws IOException {
        int mark = in.read();
        // A server that is making a snapshot sends empty lines meanwhile.
        while (mark == '\n') {
            mark = in.read();
        }
        if (mark == '+' || mark == '-') {
            return new Reply(mark == '+' ? Kind.TEXT : Kind.ERROR, Resp.bytes(in.line()), 0, List.of());
        }
        if (mark != ':' && mark != '$' && mark != '*') {
            throw new IOException("It does not answer as Redis does");
        }
        long number = in.number();
        if (mark == ':' || number < 0) {
            return new Reply(mark == ':' ? Kind.NUMBER : Kind.NIL, NONE, number, List.of());
        }
        if (mark == '$') {
            byte[] bytes = in.bytes((int) number);
            in.skip(2);
            return new Reply(Kind.TEXT, bytes, 0, List.of());
        }
        List<Reply> items = new ArrayList<>();
        while (items.size() < number) {
            items.add(read(in));
        }
        return new Reply(Kind.LIST, NONE, 0, items);
    }

    boolean isError() {
        return kind == Kind.ERROR;
    }

    String text() {
        return Resp.text(bytes);
    }

    Reply item(int place) {
        return items.get(place);
    }

    List<String> texts() {
        return items.stream().map(Reply::text).toList();
    }

    /** Those of an answer to INFO. */
    Map<String, String> fields() {
        Map<String, String> fields = new HashMap<>();
        text().lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fields.put(parts[0], parts[1]));
        return fields;
    }
}
