import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Pipelines of keyed process functions. Late rows make each set timers behind the watermark. */
@SuppressWarnings("serial")
final class Timers {
    private static final OutputTag<String> QUIET = Parts.tag("quiet", String.class);
    private static final OutputTag<String> EMPTIED = Parts.tag("emptied", String.class);
    private static final OutputTag<Event> LATE = Parts.tag("late", Event.class);

    /** Value state, and a timer that each row deletes and sets anew. */
    static void timeouts(Feed feed) {
        var runs = feed.events().keyBy(Event::user).process(new Timeouts());

        Recorder.inOrder("timeouts.runs", runs);
        Recorder.byKey("timeouts.quiet", runs.getSideOutput(QUIET));
    }

    public record Run(long deadline, long length) {}

    private static final class Timeouts extends KeyedProcessFunction<String, Event, String> {
        private ValueState<Run> run;

        @Override
        public void open(OpenContext context) {
            run = getRuntimeContext().getState(new ValueStateDescriptor<>("run", Run.class));
        }

        @Override
        public void processElement(Event event, Context context, Collector<String> out)
                throws Exception {
            Run old = run.value();
            if (old != null) {
                context.timerService().deleteEventTimeTimer(old.deadline());
            }
            run.update(new Run(context.timestamp() + 100, old == null ? 1 : old.length() + 1));
            context.timerService().registerEventTimeTimer(run.value().deadline());
            out.collect(Recorder.cells(
                    event.user(), run.value().length(), context.timerService().currentWatermark()));
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<String> out)
                throws Exception {
            context.output(QUIET, Recorder.cells(context.getCurrentKey(), run.value().length(),
                    context.timerService().currentWatermark()));
            run.clear();
        }
    }

    /** List state, and timers that many rows set for the same time. */
    static void batches(Feed feed) {
        Recorder.byKey("batches.rows", feed.events().keyBy(Event::item).process(new Batches()));
    }

    private static final class Batches extends KeyedProcessFunction<Long, Event, String> {
        private ListState<Event> held;

        @Override
        public void open(OpenContext context) {
            held = getRuntimeContext().getListState(new ListStateDescriptor<>("held", Event.class));
        }

        @Override
        public void processElement(Event event, Context context, Collector<String> out)
                throws Exception {
            held.add(event);
            context.timerService().registerEventTimeTimer(context.timestamp() | 63);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<String> out)
                throws Exception {
            List<Event> kept = new ArrayList<>();
            for (Event event : held.get()) {
                if (event.time() > time) {
                    kept.add(event);
                } else {
                    out.collect(Recorder.cells(event.item(), event.user(), event.time(),
                            context.timerService().currentWatermark()));
                }
            }
            held.update(kept);
        }
    }

    /** Map state, timers that set later and earlier timers, and a window over what they emit. */
    static void decay(Feed feed) {
        var scores = feed.events().keyBy(Event::user).process(new Decay());
        var totals = Total.of(
                scores.keyBy(Event::item).window(Parts.tumbling(200)).sideOutputLateData(LATE));

        Recorder.byKey("decay.scores", scores.map(Timers::score));
        Recorder.byKey("decay.emptied", scores.getSideOutput(EMPTIED));
        Recorder.byKey("decay.totals", totals);
        Recorder.byKey("decay.late", totals.getSideOutput(LATE).map(Timers::score));
    }

    private static String score(Event event) {
        return Recorder.cells(event.user(), event.item(), event.amount());
    }

    /** Timers at odd times divide a user's scores. One at an even time says that none is left. */
    private static final class Decay extends KeyedProcessFunction<String, Event, Event> {
        private MapState<Long, Long> scores;

        @Override
        public void open(OpenContext context) {
            scores = getRuntimeContext().getMapState(
                    new MapStateDescriptor<>("scores", Long.class, Long.class));
        }

        @Override
        public void processElement(Event event, Context context, Collector<Event> out)
                throws Exception {
            Long old = scores.get(event.item());
            scores.put(event.item(), event.amount() + (old == null ? 0 : old));
            context.timerService().registerEventTimeTimer(context.timestamp() | 127);
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<Event> out)
                throws Exception {
            if (time % 2 == 0) {
                context.output(EMPTIED, context.getCurrentKey());
                return;
            }
            TreeMap<Long, Long> sorted = new TreeMap<>(); // Flink's maps have no order.
            scores.entries().forEach(entry -> sorted.put(entry.getKey(), entry.getValue()));
            for (var entry : sorted.entrySet()) {
                long item = entry.getKey();
                long score = entry.getValue();
                out.collect(new Event(time, context.getCurrentKey(), item, score));
                if (score < 30) {
                    scores.remove(item);
                } else {
                    scores.put(item, score / 3);
                }
            }
            context.timerService().registerEventTimeTimer(scores.isEmpty() ? time - 1 : time + 128);
        }
    }
}
