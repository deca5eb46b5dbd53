import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.AllWindowedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.datastream.WindowedStream;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** The count and sum of a time window. The key is empty for windowAll. */
@SuppressWarnings("serial")
public record Total(String key, long start, long end, long count, long amount) implements Amount {
    private static final TypeInformation<long[]> SUMS = TypeInformation.of(long[].class);
    private static final TypeInformation<Total> TYPE = TypeInformation.of(Total.class);

    static <T extends Amount, K> SingleOutputStreamOperator<Total> of(
            WindowedStream<T, K, TimeWindow> windows) {
        return windows.aggregate(
                new CountAndSum<T>(),
                (K key, TimeWindow window, Iterable<long[]> sums, Collector<Total> out) ->
                        out.collect(of(key.toString(), window, sums.iterator().next())),
                SUMS, TYPE);
    }

    static <T extends Amount> SingleOutputStreamOperator<Total> of(
            AllWindowedStream<T, TimeWindow> windows) {
        return windows.aggregate(
                new CountAndSum<T>(),
                (TimeWindow window, Iterable<long[]> sums, Collector<Total> out) ->
                        out.collect(of("", window, sums.iterator().next())),
                SUMS, TYPE);
    }

    private static Total of(String key, TimeWindow window, long[] sums) {
        return new Total(key, window.getStart(), window.getEnd(), sums[0], sums[1]);
    }

    @Override
    public String toString() {
        return (key.isEmpty() ? "" : key + ",") + Recorder.cells(start, end, count, amount);
    }

    private static final class CountAndSum<T extends Amount>
            implements AggregateFunction<T, long[], long[]> {
        @Override
        public long[] createAccumulator() {
            return new long[2];
        }

        @Override
        public long[] add(T row, long[] sums) {
            return new long[] {sums[0] + 1, sums[1] + row.amount()};
        }

        @Override
        public long[] merge(long[] a, long[] b) {
            return new long[] {a[0] + b[0], a[1] + b[1]};
        }

        @Override
        public long[] getResult(long[] sums) {
            return sums;
        }
    }
}
