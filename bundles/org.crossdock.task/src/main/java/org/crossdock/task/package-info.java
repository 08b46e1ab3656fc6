/** A migration task: its records, its file, and the rules that select and route tables. */
@NullMarked
package org.crossdock.task;

import org.jspecify.annotations.NullMarked;
