import static org.apache.flink.runtime.state.KeyGroupRangeAssignment.assignKeyToParallelOperator;

import static oriel.flink.Aggregate.*;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.RichParallelSourceFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.GlobalWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingProcessingTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.ParameterTool;

import oriel.flink.Aggregate;
import oriel.flink.Field;
import oriel.flink.OrielWindows;
import oriel.flink.WindowResult;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Small jobs, each named for what is particular about it. */
public final class Cases {
    private static final Duration SECOND = Duration.ofSeconds(1);
    private static final WindowAssigner<Object, ?> SECONDS = TumblingEventTimeWindows.of(SECOND);
    private static final WindowAssigner<Object, ?> FOR_GOOD =
            TumblingEventTimeWindows.of(Duration.ofDays(9999));
    private static final Field<Event> ID = Field.ofLong(e -> e.id);
    private static final Field<Event> NOTE = Field.ofString(e -> e.note);

    public static void main(String[] arguments) throws Exception {
        ParameterTool options = ParameterTool.fromArgs(arguments);
        var env = StreamExecutionEnvironment.getExecutionEnvironment();
        String name = options.get("case");
        if (name.equals("quiet")) {
            String file = options.get("output");
            quiet(env)
                    .map(
                            line ->
                                    Files.writeString(Path.of(file), line + "\n", CREATE, APPEND)
                                            .toString());
        } else if (name.equals("half-finished")) {
            var keyed =
                    DataStreamUtils.reinterpretAsKeyedStream(
                            halfFinished(env), e -> e.id, Types.LONG);
            Events.write(counts(keyed, SECONDS).uid("windows"), options);
        } else {
            Events.write(build(name, Events.read(env, options)).uid("windows"), options);
        }
        if (name.equals("batch-at-last")) {
            env.setRuntimeMode(RuntimeExecutionMode.BATCH);
        }
        env.execute();
    }

    private static SingleOutputStreamOperator<String> build(String name, DataStream<Event> events) {
        KeyedStream<Event, Long> byId = events.keyBy(e -> e.id);
        return switch (name) {
            case "counts", "batch-at-last" -> counts(byId, SECONDS);
            case "other-size" -> counts(byId, TumblingEventTimeWindows.of(SECOND.multipliedBy(2)));
            case "other-key" -> counts(events.keyBy(e -> (int) e.id), SECONDS);
            case "flinks" ->
                    byId.window(TumblingEventTimeWindows.of(SECOND))
                            .reduce((a, b) -> a, new Names());
            case "keyed-state" -> firings(byId, count(), new Numbered());
            case "conditions" ->
                    firings(
                            byId,
                            count(
                                    ID.when(new Cases().above(-5))
                                            .when(new Cases().above(5))
                                            .when(e -> e.id < 8)),
                            w -> w.key() + " " + w.getLong(0));
            case "many-keys" -> counts(events.keyBy(e -> e.index), FOR_GOOD);

            case "processing-time" -> counts(byId, TumblingProcessingTimeWindows.of(SECOND));
            case "global" -> counts(byId, GlobalWindows.create());
            case "subclass" ->
                    counts(
                            byId,
                            new EventTimeSessionWindows(5) {
                                private static final long serialVersionUID = 1;
                            });
            case "staggered" ->
                    counts(
                            byId,
                            TumblingEventTimeWindows.of(
                                    SECOND, Duration.ZERO, WindowStagger.RANDOM));
            case "double-key" -> counts(events.keyBy(e -> e.weight), SECONDS);
            case "double-in-tuple" ->
                    counts(
                            events.keyBy(
                                    e -> Tuple2.of(e.id, e.weight),
                                    Types.TUPLE(Types.LONG, Types.DOUBLE)),
                            SECONDS);
            case "sum-of-text" -> firings(byId, sum(NOTE), w -> "");
            case "percentile" -> firings(byId, approxPercentile(ID, 95), w -> "");
            case "rich-condition" -> firings(byId, count(ID.when(new RichCondition())), w -> "");
            case "async-state" -> counts(byId.enableAsyncState(), SECONDS);
            case "no-aggregate" -> OrielWindows.of(byId, SECONDS).aggregate(List.of(), w -> "");
            case "negative-lateness" ->
                    OrielWindows.of(byId, SECONDS)
                            .allowedLateness(SECOND.negated())
                            .aggregate(List.of(count()), w -> "");

            case "overflow" -> firings(byId, sum(Field.ofLong(e -> Long.MAX_VALUE)), w -> "");
            case "no-timestamps" ->
                    counts(
                            events.getExecutionEnvironment()
                                    .fromSequence(0, 9)
                                    .map(i -> Event.of(1, i))
                                    .keyBy(e -> e.id),
                            SECONDS);
            case "last-time" ->
                    counts(
                            events.assignTimestampsAndWatermarks(
                                            WatermarkStrategy.<Event>noWatermarks()
                                                    .withTimestampAssigner(
                                                            (e, t) -> Long.MAX_VALUE - 1))
                                    .keyBy(e -> e.id),
                            SECONDS);
            case "no-gap" -> counts(byId, EventTimeSessionWindows.<Event>withDynamicGap(e -> 0));
            case "wrong-subtask" ->
                    counts(
                            DataStreamUtils.reinterpretAsKeyedStream(
                                    events.rebalance().map(e -> e), e -> e.id, Types.LONG),
                            SECONDS);
            case "wrong-type" -> firings(byId, count(), w -> "" + w.getDouble(0));
            case "null-result" -> firings(byId, max(ID.when(e -> false)), w -> "" + w.getLong(0));
            case "throwing" ->
                    firings(
                            byId,
                            count(),
                            w -> {
                                throw new IOException("the function's own failure");
                            });
            default -> throw new IllegalStateException("there is no case " + name);
        };
    }

    private static <K> SingleOutputStreamOperator<String> counts(
            KeyedStream<Event, K> keyed, WindowAssigner<? super Event, ?> windows) {
        return OrielWindows.of(keyed, windows)
                .aggregate(List.of(count()), w -> w.key() + " " + w.start() + " " + w.getLong(0));
    }

    private static SingleOutputStreamOperator<String> firings(
            KeyedStream<Event, Long> keyed,
            Aggregate<Event> aggregate,
            MapFunction<WindowResult<Long>, String> result) {
        return OrielWindows.of(keyed, SECONDS).aggregate(List.of(aggregate), result);
    }

    /** One object, changed for each record, goes straight into the operator. Then nothing comes. */
    @SuppressWarnings("deprecation")
    private static DataStream<String> quiet(StreamExecutionEnvironment env) {
        var events =
                env.setParallelism(1)
                        .addSource(
                                new SourceFunction<Event>() {
                                    private static final long serialVersionUID = 1;

                                    @Override
                                    public void run(SourceContext<Event> out)
                                            throws InterruptedException {
                                        Event event = new Event();
                                        synchronized (out.getCheckpointLock()) {
                                            out.emitWatermark(new Watermark(5500));
                                            for (long time : new long[] {1, 2, 4500, 3}) {
                                                event.index = time;
                                                out.collectWithTimestamp(event, time);
                                            }
                                        }
                                        Thread.sleep(Long.MAX_VALUE);
                                    }

                                    @Override
                                    public void cancel() {}
                                });
        OutputTag<Event> late = new OutputTag<>("late", events.getType());
        var results =
                OrielWindows.of(
                                DataStreamUtils.reinterpretAsKeyedStream(
                                        events, e -> e.id, Types.LONG),
                                SECONDS)
                        .allowedLateness(SECOND)
                        .sideOutputLateData(late)
                        .aggregate(List.of(count()), w -> "window " + w.start());
        return results.union(results.getSideOutput(late).map(e -> "late " + e.index));
    }

    /** The second subtask gives a record for each key below 10 that it owns. The first ends. */
    @SuppressWarnings("deprecation")
    private static DataStream<Event> halfFinished(StreamExecutionEnvironment env) {
        return env.addSource(
                new RichParallelSourceFunction<Event>() {
                    private static final long serialVersionUID = 1;

                    private volatile boolean isCancelled;

                    @Override
                    public void run(SourceContext<Event> out) throws InterruptedException {
                        if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
                            return;
                        }
                        Event event = new Event();
                        for (; event.id < 10; event.id++) {
                            if (assignKeyToParallelOperator(event.id, 128, 2) == 1) {
                                out.collectWithTimestamp(event, 0);
                            }
                        }
                        while (!isCancelled) {
                            Thread.sleep(10);
                        }
                    }

                    @Override
                    public void cancel() {
                        isCancelled = true;
                    }
                });
    }

    /** It holds a Cases, which cannot be serialized, until Flink cleans it. */
    private FilterFunction<Event> above(long id) {
        return new FilterFunction<>() {
            private static final long serialVersionUID = 1;

            @Override
            public boolean filter(Event event) {
                return event.id > id;
            }
        };
    }

    private static final class RichCondition extends RichFilterFunction<Event> {
        private static final long serialVersionUID = 1;

        @Override
        public boolean filter(Event event) {
            return true;
        }
    }

    private static final class Names implements WindowFunction<Event, String, Long, TimeWindow> {
        private static final long serialVersionUID = 1;

        @Override
        public void apply(
                Long key, TimeWindow window, Iterable<Event> first, Collector<String> out) {
            out.collect(key + " " + window.getStart());
        }
    }

    /** Numbers each key's results. */
    private static final class Numbered extends RichMapFunction<WindowResult<Long>, String> {
        private static final long serialVersionUID = 1;

        @Override
        public String map(WindowResult<Long> w) throws Exception {
            var state = getRuntimeContext().getState(new ValueStateDescriptor<>("n", Types.INT));
            state.update(state.value() == null ? 0 : state.value() + 1);
            return w.key() + " " + w.start() + " " + state.value();
        }
    }
}
