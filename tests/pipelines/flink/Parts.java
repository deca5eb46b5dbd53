import java.time.Duration;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** What several pipelines share. */
@SuppressWarnings("serial")
final class Parts {
    static TumblingEventTimeWindows tumbling(long sizeMs) {
        return TumblingEventTimeWindows.of(Duration.ofMillis(sizeMs));
    }

    static SlidingEventTimeWindows sliding(long sizeMs, long slideMs) {
        return SlidingEventTimeWindows.of(Duration.ofMillis(sizeMs), Duration.ofMillis(slideMs));
    }

    static <T> OutputTag<T> tag(String name, Class<T> type) {
        return new OutputTag<>(name, TypeInformation.of(type));
    }

    /** The watermark that each row meets. */
    static <T> DataStream<Long> watermarks(DataStream<T> rows) {
        return rows.process(new ProcessFunction<T, Long>() {
            @Override
            public void processElement(T row, Context context, Collector<Long> out) {
                out.collect(context.timerService().currentWatermark());
            }
        });
    }

    /** Drops the rows behind their own stream's watermark, so that no merge makes one late. */
    static DataStream<Event> punctual(DataStream<Event> events) {
        return events.process(new ProcessFunction<Event, Event>() {
            @Override
            public void processElement(Event event, Context context, Collector<Event> out) {
                if (context.timestamp() > context.timerService().currentWatermark()) {
                    out.collect(event);
                }
            }
        });
    }
}
