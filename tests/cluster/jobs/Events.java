import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.ParameterTool;

import java.nio.file.Files;
import java.nio.file.Path;

/** Where the test jobs' records come from, and where their lines go. */
final class Events {
    private Events() {}

    /** From one subtask, so that each window sees the same order in every run. */
    static DataStream<Event> read(StreamExecutionEnvironment env, ParameterTool options) {
        return env.fromSequence(0, options.getLong("count") - 1)
                .setParallelism(1)
                .uid("source" + options.get("edition", ""))
                .map(new Paced(options.getLong("seed", 1), options.get("pace")))
                .setParallelism(1)
                .assignTimestampsAndWatermarks(
                        WatermarkStrategy.<Event>forGenerator(context -> new Carried())
                                .withTimestampAssigner((event, before) -> event.time));
    }

    static void write(DataStream<String> lines, ParameterTool options) {
        // A savepoint that is kept must name no file.
        if (options.getBoolean("discard", false)) {
            lines.sinkTo(new DiscardingSink<>());
            return;
        }
        var folder = new org.apache.flink.core.fs.Path(options.get("output"));
        lines.sinkTo(
                        FileSink.forRowFormat(folder, new SimpleStringEncoder<String>())
                                .withRollingPolicy(OnCheckpointRollingPolicy.build())
                                .build())
                .uid("sink" + options.get("edition", ""));
    }

    /** Past the index in a file, it crawls: the job cannot end early, and checkpoints go on. */
    private static final class Paced implements MapFunction<Long, Event> {
        private static final long serialVersionUID = 1;

        private final long seed;
        private final String file;
        private long allowed;

        Paced(long seed, String file) {
            this.seed = seed;
            this.file = file;
        }

        @Override
        public Event map(Long index) throws Exception {
            if (file != null && index >= allowed) {
                Thread.sleep(50);
                allowed = Long.parseLong(Files.readString(Path.of(file)));
            }
            return Event.of(seed, index);
        }
    }

    private static final class Carried implements WatermarkGenerator<Event> {
        @Override
        public void onEvent(Event event, long timestamp, WatermarkOutput output) {
            output.emitWatermark(new Watermark(event.watermark));
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }
}
