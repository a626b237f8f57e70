package dev.dewpoint.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dewpoint.base.graph.Schema;
import dev.dewpoint.core.exchange.Letter;
import dev.dewpoint.core.exchange.Peers;
import dev.dewpoint.core.exchange.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The paged structures against maps, with their pages on the heap, in a file, and in both. */
class PagedStateTest {
    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0} bytes of heap")
    @ValueSource(longs = {0, 600_000, Long.MAX_VALUE})
    void listsAndIdsHoldWhatWasPut(long heapBytes) throws IOException {
        SplittableRandom random = new SplittableRandom(heapBytes);
        Map<Integer, int[]> model = new HashMap<>();
        try (Space space = new Space(new Room(folder, heapBytes, heapBytes))) {
            Lists lists = new Lists(space, false);
            Ids ids = new Ids(space);
            for (int step = 0; step < 120_000; step++) {
                int slot = random.nextInt(20_000);
                boolean removes = random.nextInt(10) < (step < 80_000 ? 2 : 10);
                int[] values = random.ints(removes ? 0 : step % 5000 == 0 ? 150_000 : 1 + random.nextInt(40))
                        .toArray();
                lists.set(slot, values, values.length);
                ids.remove(slot);
                model.put(slot, values);
                if (!removes) {
                    ids.put(slot, idOf(slot));
                }
                if (step % 40_000 == 39_999) {
                    model.forEach((known, expected) -> {
                        assertThat(Arrays.equals(lists.get(known), expected)).isTrue();
                        assertThat(ids.find(idOf(known))).isEqualTo(expected.length == 0 ? -1 : known);
                        assertThat(ids.at(known)).isEqualTo(expected.length == 0 ? null : idOf(known));
                    });
                    assertThat(lists.pool().bytes()).isLessThan(12 * lists.entries() + 1_000_000);
                    assertThat(step > 80_000 || lists.pool().onHeap() == null)
                            .isEqualTo(step > 80_000 || heapBytes < Long.MAX_VALUE);
                }
            }

            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void mirrorsTakeNoRoomInAnArrayForOwnedNodes() {
        Peers oneOfSixteen = new Peers() {
            @Override
            public int self() {
                return 0;
            }

            @Override
            public int count() {
                return 16;
            }

            @Override
            public List<Letter> exchange(Phase phase, List<Letter> byReceiver) {
                throw new UnsupportedOperationException();
            }
        };
        Space space = Space.onHeap();
        NodeStore nodes = new NodeStore(new Schema.NodeType("node", 1, false), 0, oneOfSixteen, space);
        IntStream.range(0, 320_000).forEach(id -> nodes.intern(Integer.toString(id)));
        Pages owned = Pages.bySlot(space, 1);
        nodes.reserve(owned, 1, false);
        assertThat(owned.bytes()).isBetween(4L * 19_000, 4L * 30_000);
    }

    private static String idOf(int slot) {
        return slot % 3 == 0 ? Integer.toString(slot) : "nöde number " + slot;
    }
}
