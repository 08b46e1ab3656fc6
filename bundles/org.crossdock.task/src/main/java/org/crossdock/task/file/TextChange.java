package org.crossdock.task.file;

/** One replacement within a text, for an editor that keeps its caret and its undo history. */
public record TextChange(int offset, int length, String replacement) {
    /** The shortest replacement that turns one text into the other, and splits no character and no line end. */
    public static TextChange between(String before, String after) {
        int shared = Math.min(before.length(), after.length());
        int head = 0;
        while (head < shared && before.charAt(head) == after.charAt(head)) {
            head++;
        }
        if (splits(before, head) || splits(after, head)) {
            head--;
        }
        int tail = 0;
        while (tail < shared - head
                && before.charAt(before.length() - 1 - tail) == after.charAt(after.length() - 1 - tail)) {
            tail++;
        }
        if (splits(before, before.length() - tail) || splits(after, after.length() - tail)) {
            tail--;
        }
        return new TextChange(head, before.length() - tail - head, after.substring(head, after.length() - tail));
    }

    private static boolean splits(String text, int at) {
        return at > 0
                && at < text.length()
                && (Character.isLowSurrogate(text.charAt(at)) || text.startsWith("\r\n", at - 1));
    }
}
