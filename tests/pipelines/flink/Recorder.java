import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.streaming.api.datastream.DataStream;

/** Sinks that keep each row as a line, and say how much of the order Flink fixes. */
final class Recorder {
    private record Output(String order, Comparator<String> arrangement, List<String> lines) {}

    // Static, because Flink runs copies of the sinks. Each list has one writer.
    private static final Map<String, Output> OUTPUTS = new LinkedHashMap<>();

    static void inOrder(String name, DataStream<?> stream) {
        add(name, stream, "all", (a, b) -> 0);
    }

    static void byKey(String name, DataStream<?> stream) {
        byKey(name, stream, 1);
    }

    /** The rows that share their first {@code columns} cells have a fixed order. */
    static void byKey(String name, DataStream<?> stream, int columns) {
        add(name, stream, "key:" + columns, Comparator.comparing(
                line -> Arrays.asList(line.split(",")).subList(1, 1 + columns).toString()));
    }

    static void unordered(String name, DataStream<?> stream) {
        add(name, stream, "none", Comparator.naturalOrder());
    }

    static String cells(Object... values) {
        return Arrays.stream(values).map(String::valueOf).collect(Collectors.joining(","));
    }

    /** What is not fixed is sorted, so that one input always gives the same recording. */
    static String text() {
        StringBuilder text = new StringBuilder();
        OUTPUTS.forEach((name, output) -> {
            text.append("# " + name + " " + output.order() + "\n");
            output.lines().sort(output.arrangement());
            output.lines().forEach(line -> text.append(line).append('\n'));
        });
        return text.toString();
    }

    private static <T> void add(
            String name, DataStream<T> stream, String order, Comparator<String> arrangement) {
        OUTPUTS.put(name, new Output(order, arrangement, new ArrayList<>()));
        stream.sinkTo(new Lines<>(name));
    }

    private record Lines<T>(String name) implements Sink<T>, SinkWriter<T> {
        @Override
        public SinkWriter<T> createWriter(WriterInitContext context) {
            return this;
        }

        @Override
        public void write(T row, Context context) {
            OUTPUTS.get(name).lines().add(cells(context.timestamp(), row));
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
