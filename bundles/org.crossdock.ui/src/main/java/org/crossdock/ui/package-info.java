/** The application: its window, its layout, its welcome page and its menus' commands. */
@NullMarked
package org.crossdock.ui;

import org.jspecify.annotations.NullMarked;
