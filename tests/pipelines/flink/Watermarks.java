import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.OutputTag;

/** Pipelines about where timestamps and watermarks come from. */
final class Watermarks {
    private static final long MAX_LAG_MS = 1000; // as in generate.py
    private static final OutputTag<Event> LATE = Parts.tag("late", Event.class);

    /** Timestamps that a map works out, and new ones for the results of a window. */
    static void restamp(Feed feed) {
        var shifted = feed.all(WatermarkStrategy.noWatermarks())
                .map(e -> new Event(e.time() + 10 * e.item(), e.user(), e.item(), e.amount()))
                .assignTimestampsAndWatermarks(Feed.bounded(Feed.DELAY_MS));
        var starts = observe("restamp", shifted).assignTimestampsAndWatermarks(
                Feed.<Total>afterEveryRow(0).withTimestampAssigner((total, old) -> total.start()));

        Recorder.inOrder("restamp.start_watermarks", Parts.watermarks(starts));
        Recorder.inOrder("restamp.start_totals", Total.of(starts.windowAll(Parts.tumbling(250))));
    }

    /** A generator with state: at a source, and in place of a stream's own watermarks. */
    static void generator(Feed feed) {
        var timing = WatermarkStrategy.forGenerator(context -> new LeastOfFour())
                .withTimestampAssigner((event, old) -> event.time());

        observe("generator.source", feed.all(timing));
        observe("generator.midstream", feed.events().filter(event -> event.item() != 0)
                .assignTimestampsAndWatermarks(timing));
    }

    /** After every fourth row, the least time of those four. It often fails to rise. */
    private static final class LeastOfFour implements WatermarkGenerator<Event> {
        private long rows;
        private long least;

        @Override
        public void onEvent(Event event, long timestamp, WatermarkOutput output) {
            least = rows % 4 == 0 ? timestamp : Math.min(least, timestamp);
            if (++rows % 4 == 0) {
                output.emitWatermark(new Watermark(least));
            }
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    /** Three partitions, with a delay that leaves no row late in whatever order they are read. */
    static void partitions(Feed feed) {
        var events = feed.partitioned(Feed.bounded(MAX_LAG_MS));

        Recorder.unordered("partitions.rows", events);
        Recorder.byKey("partitions.totals",
                Total.of(events.keyBy(Event::user).window(Parts.tumbling(100))));
    }

    /** Three partitions that go idle and come back, some of them behind the watermark. */
    static void idleness(Feed feed) {
        observe("idleness", feed.pausing(Feed.bounded(Feed.DELAY_MS)));
    }

    /** Records the watermarks of a stream, and what they do to a window. */
    private static DataStream<Total> observe(String name, DataStream<Event> events) {
        var totals = Total.of(
                events.keyBy(Event::user).window(Parts.tumbling(100)).sideOutputLateData(LATE));

        Recorder.inOrder(name + ".watermarks", Parts.watermarks(events));
        Recorder.byKey(name + ".totals", totals);
        Recorder.inOrder(name + ".late", totals.getSideOutput(LATE));
        return totals;
    }
}
