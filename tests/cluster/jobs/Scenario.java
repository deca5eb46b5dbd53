import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;

import java.time.Duration;
import java.util.SplittableRandom;

/** A key, windows and a lateness. Any twenty numbers in a row pair each key with each kind. */
record Scenario(int number, WindowAssigner<? super Event, TimeWindow> windows, Duration lateness) {
    static Scenario of(long seed, int number) {
        SplittableRandom dice = new SplittableRandom(seed * 7919 + number);
        Duration size = Duration.ofMillis(dice.nextInt(200, 2000));
        Duration slide = Duration.ofMillis(dice.nextInt(300, 900));
        Duration offset = Duration.ofMillis(dice.nextInt(-199, 200));
        Duration lateness = Duration.ofMillis(number % 3 == 0 ? 0 : dice.nextInt(1500));
        WindowAssigner<? super Event, TimeWindow> windows =
                switch (number % 4) {
                    case 0 -> TumblingEventTimeWindows.of(size, offset);
                    case 1 -> SlidingEventTimeWindows.of(size, slide, offset);
                    case 2 -> EventTimeSessionWindows.withGap(slide);
                    default -> gapsByKey(number);
                };
        return new Scenario(number, windows, lateness);
    }

    /** With several gaps for one key, Flink can lose a session's contents. */
    private static WindowAssigner<Event, TimeWindow> gapsByKey(int number) {
        return EventTimeSessionWindows.withDynamicGap(
                event -> 300 + Math.floorMod(keyOf(event, number).hashCode(), 500));
    }

    @SuppressWarnings("unchecked")
    KeyedStream<Event, Object> keyBy(DataStream<Event> events) {
        TypeInformation<?> type =
                switch (number % 5) {
                    case 0 -> Types.LONG;
                    case 1 -> Types.INT;
                    case 2 -> Types.STRING;
                    case 3 -> Types.TUPLE(Types.STRING, Types.INT);
                    default ->
                            Types.TUPLE(
                                    Types.LONG, Types.TUPLE(Types.STRING, Types.INT), Types.STRING);
                };
        int choice = number;
        return events.keyBy(event -> keyOf(event, choice), (TypeInformation<Object>) type);
    }

    private static Object keyOf(Event event, int number) {
        return switch (number % 5) {
            case 0 -> (Object) event.id;
            case 1 -> (Object) (int) event.id;
            case 2 -> event.name;
            case 3 -> Tuple2.of(event.note, (int) event.id % 2);
            default ->
                    Tuple3.of(
                            event.id % 3,
                            Tuple2.of(event.name.substring(0, Math.min(event.name.length(), 1)), 7),
                            event.price == null ? null : "");
        };
    }
}
