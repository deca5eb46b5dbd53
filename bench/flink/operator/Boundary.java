import oriel.flink.BareOperator;

import java.nio.file.Path;

/**
 * {@code Boundary WORKLOAD ROWS bids.csv} is oriel-bench from Java, with so many rows a crossing.
 */
public final class Boundary {
    public static void main(String[] args) throws Exception {
        FlinkBaseline.load(Path.of(args[2]), args[0]);
        int batchRows = Integer.parseInt(args[1]);
        run(args[0], batchRows);
        long started = System.nanoTime();
        BareOperator done = run(args[0], batchRows);
        FlinkBaseline.print(args[0], done.results, done.total, System.nanoTime() - started);
    }

    private static BareOperator run(String workload, int batchRows) throws Exception {
        var windows =
                new BareOperator(
                        FlinkBaseline.windowsOf(workload), FlinkBaseline.prices, batchRows);
        long newest = Long.MIN_VALUE;
        for (int i = 0; i < FlinkBaseline.events; i++) {
            windows.add(i, FlinkBaseline.timestamps[i], FlinkBaseline.keys[i]);
            newest = Math.max(newest, FlinkBaseline.timestamps[i]);
            if ((i + 1) % FlinkBaseline.EVENTS_PER_WATERMARK == 0) {
                windows.advance(newest - 2001);
            }
        }
        windows.finish();
        return windows;
    }
}
