package oriel.flink;

import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;

import java.nio.file.Path;
import java.util.List;

/** What the operator does for a record, with no Flink around it. It needs the package's insides. */
public final class BareOperator {
    private static final int GROUPS = 128;

    public long results;
    public long total;

    private final NativeWindows<int[], Long> windows;
    private final int batchRows;
    private final int[] record = new int[1];

    public BareOperator(WindowAssigner<Object, ?> assigner, long[] prices, int batchRows)
            throws Exception {
        this.batchRows = batchRows;
        NativeLibrary.load(Path.of(System.getProperty("java.io.tmpdir")));
        Field<int[]> price = Field.ofLong(index -> prices[index[0]]);
        windows =
                new NativeWindows<>(
                        new Definition<>(
                                KeyShape.of(Types.LONG),
                                WindowShape.of(assigner),
                                0,
                                List.of(
                                        Aggregate.count(),
                                        Aggregate.sum(price),
                                        Aggregate.max(price))),
                        new NativeWindows.Share(
                                GROUPS, KeyGroupRange.of(0, GROUPS - 1), Long.MAX_VALUE),
                        result -> {
                            results++;
                            total += result.getLong(1);
                        });
        windows.start();
    }

    public void add(int index, long timeMs, Long key) throws Exception {
        record[0] = index;
        windows.batch.add(
                record, timeMs, key, KeyGroupRangeAssignment.assignToKeyGroup(key, GROUPS));
        if (windows.batch.count() == batchRows) {
            windows.push(Long.MIN_VALUE);
        }
    }

    public void advance(long watermarkMs) throws Exception {
        windows.push(watermarkMs);
    }

    public void finish() throws Exception {
        windows.push(Long.MAX_VALUE);
        windows.close();
    }
}
