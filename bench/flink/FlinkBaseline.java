import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/**
 * Flink's side of the benchmark.
 *
 * <p>{@code operator WORKLOAD bids.csv} times the window operator at its best: events already in
 * memory, one thread, no shuffle, object reuse, heap state, the second of two runs.
 *
 * <p>{@code sql SCRIPT THREADS} runs a script from file to discarded rows and times the job, which
 * leaves out the start of the JVM and the planning.
 */
@SuppressWarnings("deprecation") // The legacy source and sink put the least around the operator.
public final class FlinkBaseline {
    static final int EVENTS_PER_WATERMARK = 4096;
    static long[] timestamps = new long[1 << 20];
    static long[] keys = new long[1 << 20];
    static long[] prices = new long[1 << 20];
    static int events;
    private static long started;
    private static long lastResult;
    private static long results;
    private static long total;

    public static void main(String[] args) throws Exception {
        if (args[0].equals("sql")) {
            sql(Files.readString(Path.of(args[1])), args[2]);
            return;
        }
        load(Path.of(args[2]), args[1]);
        operator(args[1]);
        operator(args[1]);
        print(args[1], results, total, lastResult - started);
    }

    static void print(String workload, long resultCount, long sum, long nanoseconds) {
        System.out.printf(
                "%s: %d events, %d results, sum %d, %.4f M events/s%n",
                workload, events, resultCount, sum, 1e3 * events / nanoseconds);
    }

    static WindowAssigner<Object, TimeWindow> windowsOf(String workload) {
        return switch (workload) {
            case "tumble" -> TumblingEventTimeWindows.of(Duration.ofMinutes(1));
            case "wide" -> TumblingEventTimeWindows.of(Duration.ofHours(1));
            case "hop" ->
                    SlidingEventTimeWindows.of(Duration.ofMinutes(10), Duration.ofSeconds(10));
            case "session" -> EventTimeSessionWindows.withGap(Duration.ofSeconds(5));
            default -> throw new IllegalArgumentException("unknown workload " + workload);
        };
    }

    static Configuration local() {
        Configuration config = new Configuration();
        config.setString("rest.bind-address", "127.0.0.1");
        config.setString("jobmanager.bind-host", "127.0.0.1");
        config.setString("taskmanager.bind-host", "127.0.0.1");
        config.setString("pipeline.object-reuse", "true");
        config.setString("taskmanager.memory.managed.size", "2g");
        return config;
    }

    private static void sql(String script, String threads) throws Exception {
        Configuration config = local();
        config.setString("parallelism.default", threads);
        TableEnvironment tables =
                TableEnvironment.create(
                        EnvironmentSettings.newInstance().withConfiguration(config).build());
        String[] statements = script.strip().split(";");
        for (int i = 0; i < statements.length - 1; i++) {
            tables.executeSql(statements[i]);
        }
        var query = tables.sqlQuery(statements[statements.length - 1]);
        var sink = TableDescriptor.forConnector("blackhole").build();
        var job = query.executeInsert(sink).getJobClient().orElseThrow();
        System.out.printf("%.2f s%n", job.getJobExecutionResult().get().getNetRuntime() / 1e3);
    }

    static void load(Path file, String workload) throws Exception {
        int keyColumn = workload.equals("session") || workload.equals("wide") ? 2 : 1;
        try (BufferedReader reader = Files.newBufferedReader(file)) {
            for (String line; (line = reader.readLine()) != null; events++) {
                if (events == timestamps.length) {
                    timestamps = Arrays.copyOf(timestamps, 2 * events);
                    keys = Arrays.copyOf(keys, 2 * events);
                    prices = Arrays.copyOf(prices, 2 * events);
                }
                String[] fields = line.split(",");
                timestamps[events] = Long.parseLong(fields[0]);
                keys[events] = Long.parseLong(fields[keyColumn]);
                prices[events] = Long.parseLong(fields[3]);
            }
        }
    }

    private static void operator(String workload) throws Exception {
        results = 0;
        total = 0;
        Configuration config = local();
        if (workload.equals("count")) {
            // The evictor stores the records it gets. Reused, they would all be the latest one.
            config.setString("pipeline.object-reuse", "false");
        }
        var env = StreamExecutionEnvironment.createLocalEnvironment(1, config);
        DataStream<Tuple2<Long, Long>> bids =
                env.addSource(new Bids(), Types.TUPLE(Types.LONG, Types.LONG));
        KeyedStream<Tuple2<Long, Long>, Long> keyed =
                DataStreamUtils.reinterpretAsKeyedStream(bids, bid -> bid.f0, Types.LONG);
        WindowedStream<Tuple2<Long, Long>, Long, ?> windows =
                workload.equals("count")
                        ? keyed.countWindow(100, 10)
                        : keyed.window(windowsOf(workload));
        windows.aggregate(new CountSumMax()).addSink(new Tally());
        env.execute();
    }

    private static final class Bids implements SourceFunction<Tuple2<Long, Long>> {
        private static final long serialVersionUID = 1;

        @Override
        public void run(SourceContext<Tuple2<Long, Long>> out) {
            started = System.nanoTime();
            long newest = Long.MIN_VALUE;
            for (int i = 0; i < events; i++) {
                out.collectWithTimestamp(Tuple2.of(keys[i], prices[i]), timestamps[i]);
                newest = Math.max(newest, timestamps[i]);
                if ((i + 1) % EVENTS_PER_WATERMARK == 0) {
                    out.emitWatermark(new Watermark(newest - 2001));
                }
            }
            out.emitWatermark(Watermark.MAX_WATERMARK);
            lastResult = System.nanoTime();
        }

        @Override
        public void cancel() {}
    }

    static final class CountSumMax
            implements AggregateFunction<Tuple2<Long, Long>, long[], Tuple3<Long, Long, Long>> {
        private static final long serialVersionUID = 1;

        @Override
        public long[] createAccumulator() {
            return new long[] {0, 0, Long.MIN_VALUE};
        }

        @Override
        public long[] add(Tuple2<Long, Long> bid, long[] acc) {
            acc[0]++;
            acc[1] += bid.f1;
            acc[2] = Math.max(acc[2], bid.f1);
            return acc;
        }

        @Override
        public long[] merge(long[] into, long[] other) {
            into[0] += other[0];
            into[1] += other[1];
            into[2] = Math.max(into[2], other[2]);
            return into;
        }

        @Override
        public Tuple3<Long, Long, Long> getResult(long[] acc) {
            return Tuple3.of(acc[0], acc[1], acc[2]);
        }
    }

    private static final class Tally implements SinkFunction<Tuple3<Long, Long, Long>> {
        private static final long serialVersionUID = 1;

        @Override
        public void invoke(Tuple3<Long, Long, Long> result, Context context) {
            results++;
            total += result.f1;
        }
    }
}
