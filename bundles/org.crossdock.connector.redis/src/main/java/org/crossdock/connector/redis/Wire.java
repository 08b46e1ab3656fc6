package org.crossdock.connector.redis;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.crossdock.spi.CrossdockException;
import org.crossdock.spi.data.Bytes;

/** One connection. Any thread may call it or send it a pipeline; the other methods are for a connection that one thread owns. */
final class Wire implements AutoCloseable {
    final Input in;

    /** What the next flush sends. */
    final Bytes out = new Bytes();

    final Socket socket;
    private final Link link;

    Wire(Link link, Socket socket) throws IOException {
        this.link = link;
        this.socket = socket;
        in = new Input(socket.getInputStream());
    }

    void queue(Object... words) {
        Resp.put(out, List.of(words));
    }

    void flush() {
        try {
            socket.getOutputStream().write(out.array(), 0, out.length());
        } catch (IOException e) {
            throw lost(e);
        } finally {
            out.clear();
        }
    }

    Reply next() {
        try {
            return Reply.read(in);
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** The answer, which may be an error. */
    synchronized Reply ask(Object... words) {
        queue(words);
        flush();
        return next();
    }

    Reply call(Object... words) {
        return link.checked(ask(words));
    }

    Reply callIn(int database, Object... words) {
        return pipeline(List.of(List.of("SELECT", database), List.of(words))).get(1);
    }

    /** Fails if any answer is an error. */
    synchronized List<Reply> pipeline(List<? extends List<?>> commands) {
        commands.forEach(words -> Resp.put(out, words));
        flush();
        List<Reply> replies = commands.stream().map(any -> next()).toList();
        replies.forEach(link::checked);
        return replies;
    }

    void limitSilence(Duration most) {
        try {
            socket.setSoTimeout((int) most.toMillis());
        } catch (IOException e) {
            throw lost(e);
        }
    }

    /** A late answer must not be taken for the next command's. */
    CrossdockException lost(IOException cause) {
        close();
        return link.lost(cause);
    }

    @Override
    public void close() {
        link.release(socket);
    }
}
