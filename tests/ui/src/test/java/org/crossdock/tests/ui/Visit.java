package org.crossdock.tests.ui;

/** What a user does between starting the workbench and closing it. It runs inside the product, off the UI thread. */
interface Visit {
    void run() throws Exception;
}
