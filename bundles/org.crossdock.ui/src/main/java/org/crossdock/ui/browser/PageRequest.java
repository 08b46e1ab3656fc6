package org.crossdock.ui.browser;

import java.util.Optional;
import org.crossdock.engine.progress.Amounts;
import org.crossdock.spi.Browser;

/** Which rows of a table the data grid shows. */
record PageRequest(Optional<Browser.Order> order, long offset) {
    static final int ROWS = 200;
    static final PageRequest FIRST = new PageRequest(Optional.empty(), 0);

    PageRequest next() {
        return new PageRequest(order, offset + ROWS);
    }

    PageRequest previous() {
        return new PageRequest(order, Math.max(offset - ROWS, 0));
    }

    /** Ascending, then descending, then unsorted, each from the first page. */
    PageRequest sortedBy(String column) {
        Optional<Browser.Order> same = order.filter(current -> current.column().equals(column));
        boolean wasDescending = same.filter(Browser.Order::descending).isPresent();
        return new PageRequest(
                wasDescending ? Optional.empty() : Optional.of(new Browser.Order(column, same.isPresent())), 0);
    }

    String describe(int rows) {
        return rows == 0 ? "No rows" : "Rows " + Amounts.exact(offset + 1) + " to " + Amounts.exact(offset + rows);
    }
}
