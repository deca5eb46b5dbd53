import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.apache.flink.api.common.eventtime.BoundedOutOfOrdernessWatermarks;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The ways in which a pipeline can read the input. */
@SuppressWarnings("serial")
record Feed(StreamExecutionEnvironment env, List<Row> input) {
    static final int PARTITIONS = 3;
    static final long DELAY_MS = 50;

    /** A line of the input. */
    record Row(Event event, int partition, boolean pauses) implements Serializable {
        static Row parse(String line) {
            String[] cells = line.split(",");
            Event event = new Event(Long.parseLong(cells[0]), cells[1], Long.parseLong(cells[2]),
                    Long.parseLong(cells[3]));
            return new Row(event, Integer.parseInt(cells[4]), cells[5].equals("1"));
        }
    }

    /** Flink's own generator, asked after each row and not on a wall-clock timer. */
    static <T> WatermarkStrategy<T> afterEveryRow(long delayMs) {
        return context -> new BoundedOutOfOrdernessWatermarks<T>(Duration.ofMillis(delayMs)) {
            @Override
            public void onEvent(T row, long timestamp, WatermarkOutput output) {
                super.onEvent(row, timestamp, output);
                onPeriodicEmit(output);
            }
        };
    }

    static WatermarkStrategy<Event> bounded(long delayMs) {
        return Feed.<Event>afterEveryRow(delayMs).withTimestampAssigner((e, old) -> e.time());
    }

    DataStream<Event> events() {
        return all(bounded(DELAY_MS));
    }

    DataStream<Event> all(WatermarkStrategy<Event> timing) {
        return onePartition(row -> true, timing);
    }

    DataStream<Event> left(WatermarkStrategy<Event> timing) {
        return onePartition(row -> row.partition() == 0, timing);
    }

    DataStream<Event> right(WatermarkStrategy<Event> timing) {
        return onePartition(row -> row.partition() != 0, timing);
    }

    DataStream<Event> partitioned(WatermarkStrategy<Event> timing) {
        var rows = input.stream().map(row -> new Row(row.event(), row.partition(), false));
        return source(rows.toList(), PARTITIONS, timing);
    }

    DataStream<Event> pausing(WatermarkStrategy<Event> timing) {
        return source(input, PARTITIONS, timing);
    }

    private DataStream<Event> onePartition(Predicate<Row> wanted, WatermarkStrategy<Event> timing) {
        var rows = input.stream().filter(wanted).map(row -> new Row(row.event(), 0, false));
        return source(rows.toList(), 1, timing);
    }

    private DataStream<Event> source(List<Row> rows, int splits, WatermarkStrategy<Event> timing) {
        return env.fromSource(
                new ListSource(rows, splits), timing, "rows", TypeInformation.of(Event.class));
    }
}
