/** The configuration of Smart Bulk Copy. */
@NullMarked
package org.crossdock.task.formats.smartbulkcopy;

import org.jspecify.annotations.NullMarked;
