import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;

import oriel.flink.Aggregate;
import oriel.flink.Field;
import oriel.flink.OrielWindows;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;

/**
 * {@code WholeJob WORKLOAD flink|oriel bids.csv} times a job of two subtasks each for the source
 * and the windows, with a shuffle between them.
 */
@SuppressWarnings("deprecation") // The legacy source and sink put the least around the operator.
public final class WholeJob {
    private static final int PARALLELISM = 2;
    private static final LongAccumulator STARTED = new LongAccumulator(Math::min, Long.MAX_VALUE);
    private static final LongAccumulator ENDED = new LongAccumulator(Math::max, Long.MIN_VALUE);
    private static final LongAdder RESULTS = new LongAdder();
    private static final LongAdder TOTAL = new LongAdder();

    public static void main(String[] args) throws Exception {
        FlinkBaseline.load(Path.of(args[2]), args[0]);
        run(args[0], args[1]);
        run(args[0], args[1]);
        FlinkBaseline.print(args[0], RESULTS.sum(), TOTAL.sum(), ENDED.get() - STARTED.get());
    }

    private static void run(String workload, String operator) throws Exception {
        STARTED.reset();
        RESULTS.reset();
        TOTAL.reset();
        var env =
                StreamExecutionEnvironment.createLocalEnvironment(
                        PARALLELISM, FlinkBaseline.local());
        KeyedStream<Tuple2<Long, Long>, Long> bids =
                env.addSource(new Bids(), Types.TUPLE(Types.LONG, Types.LONG))
                        .keyBy(bid -> bid.f0, Types.LONG);
        var windows = FlinkBaseline.windowsOf(workload);
        Field<Tuple2<Long, Long>> price = Field.ofLong(bid -> bid.f1);
        var type = Types.<Tuple3<Long, Long, Long>>TUPLE(Types.LONG, Types.LONG, Types.LONG);
        DataStream<Tuple3<Long, Long, Long>> results =
                switch (operator) {
                    case "flink" -> bids.window(windows).aggregate(new FlinkBaseline.CountSumMax());
                    case "oriel" ->
                            OrielWindows.of(bids, windows)
                                    .aggregate(
                                            List.of(
                                                    Aggregate.count(),
                                                    Aggregate.sum(price),
                                                    Aggregate.max(price)),
                                            w ->
                                                    Tuple3.of(
                                                            w.getLong(0),
                                                            w.getLong(1),
                                                            w.getLong(2)))
                                    .returns(type);
                    default -> throw new IllegalArgumentException("unknown operator " + operator);
                };
        results.addSink(new Tally());
        env.execute();
    }

    /** The subtasks take turns through the events. */
    private static final class Bids extends RichParallelSourceFunction<Tuple2<Long, Long>> {
        private static final long serialVersionUID = 1;

        @Override
        public void run(SourceContext<Tuple2<Long, Long>> out) {
            STARTED.accumulate(System.nanoTime());
            long newest = Long.MIN_VALUE;
            int first = getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
            for (int i = first; i < FlinkBaseline.events; i += PARALLELISM) {
                long time = FlinkBaseline.timestamps[i];
                out.collectWithTimestamp(
                        Tuple2.of(FlinkBaseline.keys[i], FlinkBaseline.prices[i]), time);
                newest = Math.max(newest, time);
                if (i % FlinkBaseline.EVENTS_PER_WATERMARK == first) {
                    out.emitWatermark(new Watermark(newest - 2001));
                }
            }
        }

        @Override
        public void cancel() {}
    }

    private static final class Tally implements SinkFunction<Tuple3<Long, Long, Long>> {
        private static final long serialVersionUID = 1;

        private long results;
        private long total;

        @Override
        public void invoke(Tuple3<Long, Long, Long> result, Context context) {
            results++;
            total += result.f1;
        }

        @Override
        public void finish() {
            ENDED.accumulate(System.nanoTime());
            RESULTS.add(results);
            TOTAL.add(total);
        }
    }
}
