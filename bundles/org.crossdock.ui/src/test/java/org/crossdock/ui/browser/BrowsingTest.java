package org.crossdock.ui.browser;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.crossdock.spi.Browser;
import org.crossdock.spi.Tls;
import org.crossdock.spi.schema.TableName;
import org.crossdock.spi.schema.TableSummary;
import org.crossdock.task.Password;
import org.crossdock.task.ServerSpec;
import org.crossdock.task.file.Urls;
import org.crossdock.ui.connections.Connection;
import org.junit.jupiter.api.Test;

class BrowsingTest {
    @Test
    void longListsFoldIntoShortOnesAndLoseNothing() {
        Connection connection = new Connection(
                "id", "db", new ServerSpec(Urls.parse("mysql://db"), new Password.None(), Tls.DEFAULT), false);
        for (int count : new int[] {1, 100, 101, 10_000, 10_001}) {
            List<Node> tables = IntStream.range(0, count)
                    .<Node>mapToObj(index ->
                            new Node.Leaf(connection, new TableSummary(new TableName("s", "t" + index), 0, 0)))
                    .toList();
            List<Node> folded = TreeModel.fold(tables);

            assertThat(folded).hasSizeLessThanOrEqualTo(TreeModel.MOST_CHILDREN);
            assertThat(folded.stream().map(Node::key)).doesNotHaveDuplicates();
            assertThat(Node.unfold(folded).toList()).isEqualTo(tables);
        }
    }

    @Test
    void sortingGoesUpThenDownThenOffFromTheFirstPage() {
        PageRequest up = PageRequest.FIRST.next().sortedBy("a");

        assertThat(up).isEqualTo(new PageRequest(Optional.of(new Browser.Order("a", false)), 0));
        assertThat(up.sortedBy("a").order()).contains(new Browser.Order("a", true));
        assertThat(up.sortedBy("a").sortedBy("a")).isEqualTo(PageRequest.FIRST);
        assertThat(up.sortedBy("a").sortedBy("b").order()).contains(new Browser.Order("b", false));
    }
}
