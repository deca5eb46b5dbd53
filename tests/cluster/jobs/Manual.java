import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.ParameterTool;

import oriel.flink.Aggregate;
import oriel.flink.Field;
import oriel.flink.OrielWindows;

import java.time.Duration;
import java.util.List;

/** The two statements of docs/scaling.md, in one job. */
public final class Manual {
    public record Bid(long auction, long price, long time) {}

    public record Total(long auction, long end, long count, long sum) {}

    private static final OutputTag<Bid> LATE =
            new OutputTag<>("late") {
                private static final long serialVersionUID = 1;
            };

    public static void main(String[] arguments) throws Exception {
        ParameterTool options = ParameterTool.fromArgs(arguments);
        var env = StreamExecutionEnvironment.getExecutionEnvironment();
        // A bid each 100 ms. Every seventh is delayed by up to 100 s.
        DataStream<Bid> bids =
                env.fromSequence(0, 2999)
                        .setParallelism(1)
                        .map(i -> new Bid(i % 5, i, 100 * (i % 7 == 0 ? i - i % 1000 : i)))
                        .setParallelism(1)
                        .assignTimestampsAndWatermarks(
                                WatermarkStrategy.<Bid>forGenerator(context -> new AfterEach())
                                        .withTimestampAssigner((bid, before) -> bid.time()));
        SingleOutputStreamOperator<Total> totals;

        totals =
                bids.keyBy(Bid::auction)
                        .window(TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                        .allowedLateness(Duration.ofSeconds(10))
                        .sideOutputLateData(LATE)
                        .aggregate(new CountAndSum(), new WithKeyAndEnd());
        DataStream<String> theirs = linesOf("flink", totals);

        totals =
                OrielWindows.of(
                                bids.keyBy(Bid::auction),
                                TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
                        .allowedLateness(Duration.ofSeconds(10))
                        .sideOutputLateData(LATE)
                        .aggregate(
                                List.of(Aggregate.count(), Aggregate.sum(Field.ofLong(Bid::price))),
                                w -> new Total(w.key(), w.end(), w.getLong(0), w.getLong(1)));
        Events.write(theirs.union(linesOf("oriel", totals)), options);
        env.execute();
    }

    private static DataStream<String> linesOf(
            String operator, SingleOutputStreamOperator<Total> totals) {
        return totals.map(total -> operator + " " + total)
                .union(totals.getSideOutput(LATE).map(bid -> operator + " " + bid));
    }

    /** So that which bids are late does not depend on the clock. */
    private static final class AfterEach implements WatermarkGenerator<Bid> {
        @Override
        public void onEvent(Bid bid, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(timestamp - 1));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    private static final class CountAndSum implements AggregateFunction<Bid, long[], long[]> {
        private static final long serialVersionUID = 1;

        @Override
        public long[] createAccumulator() {
            return new long[2];
        }

        @Override
        public long[] add(Bid bid, long[] both) {
            return merge(both, new long[] {1, bid.price()});
        }

        @Override
        public long[] merge(long[] one, long[] other) {
            return new long[] {one[0] + other[0], one[1] + other[1]};
        }

        @Override
        public long[] getResult(long[] both) {
            return both;
        }
    }

    private static final class WithKeyAndEnd
            implements WindowFunction<long[], Total, Long, TimeWindow> {
        private static final long serialVersionUID = 1;

        @Override
        public void apply(Long key, TimeWindow window, Iterable<long[]> one, Collector<Total> out) {
            one.forEach(both -> out.collect(new Total(key, window.getEnd(), both[0], both[1])));
        }
    }
}
