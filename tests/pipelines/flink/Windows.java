import java.time.Duration;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.windowing.ProcessAllWindowFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Pipelines of windows: their side outputs, and windows over their results. */
@SuppressWarnings("serial")
final class Windows {
    private static final OutputTag<Event> LATE = Parts.tag("late", Event.class);
    private static final OutputTag<Total> LATE_TOTALS = Parts.tag("late", Total.class);
    private static final OutputTag<Event> SINGLES = Parts.tag("singles", Event.class);
    private static final OutputTag<String> PEAKS = Parts.tag("peaks", String.class);

    /** Allowed lateness, and the late rows as a stream with windows of its own. */
    static void lateness(Feed feed) {
        var totals = Total.of(feed.events().keyBy(Event::user).window(Parts.tumbling(100))
                .allowedLateness(Duration.ofMillis(80))
                .sideOutputLateData(LATE));
        var late = totals.getSideOutput(LATE);
        var pairs = late.keyBy(Event::item).countWindow(2)
                .reduce((a, b) -> new Event(a.time(), a.user(), a.item(), a.amount() + b.amount()))
                .map(sum -> Recorder.cells(sum.item(), sum.amount()));

        Recorder.byKey("lateness.totals", totals);
        Recorder.inOrder("lateness.late", late);
        Recorder.inOrder("lateness.late_pairs", pairs);
        Recorder.byKey("lateness.late_totals",
                Total.of(late.keyBy(Event::user).window(Parts.tumbling(1000))));
    }

    /** A process function over sessions, with state for each key and a windowed side output. */
    static void visits(Feed feed) {
        var visits = feed.events().keyBy(Event::user)
                .window(EventTimeSessionWindows.withGap(Duration.ofMillis(60)))
                .allowedLateness(Duration.ofMillis(100))
                .sideOutputLateData(LATE)
                .process(new NumberVisits());
        var singles = visits.getSideOutput(SINGLES);

        Recorder.byKey("visits.visits", visits);
        Recorder.inOrder("visits.late", visits.getSideOutput(LATE));
        Recorder.byKey("visits.singles", singles.map(e -> Recorder.cells(e.user(), e.amount())));
        Recorder.inOrder("visits.single_totals", Total.of(singles.windowAll(Parts.tumbling(250))));
    }

    private static final class NumberVisits
            extends ProcessWindowFunction<Event, String, String, TimeWindow> {
        @Override
        public void process(String user, Context context, Iterable<Event> events,
                Collector<String> out) throws Exception {
            var firings = context.globalState().getState(
                    new ValueStateDescriptor<>("firings", Long.class));
            firings.update(firings.value() == null ? 1 : firings.value() + 1);
            long count = 0;
            for (Event event : events) {
                count++;
            }
            if (count == 1) {
                context.output(SINGLES, events.iterator().next());
                return;
            }
            out.collect(Recorder.cells(user, context.window().getStart(), context.window().getEnd(),
                    firings.value(), count, context.currentWatermark()));
        }
    }

    /** A process function over windows with no key, which sees its rows in arrival order. */
    static void allWindow(Feed feed) {
        var ends = feed.events().windowAll(Parts.sliding(200, 100))
                .allowedLateness(Duration.ofMillis(50))
                .sideOutputLateData(LATE)
                .process(new FindPeaks());

        Recorder.inOrder("all_window.ends", ends);
        Recorder.inOrder("all_window.peaks", ends.getSideOutput(PEAKS));
        Recorder.inOrder("all_window.late", ends.getSideOutput(LATE));
    }

    private static final class FindPeaks
            extends ProcessAllWindowFunction<Event, String, TimeWindow> {
        @Override
        public void process(Context context, Iterable<Event> events, Collector<String> out) {
            long highest = 0;
            String last = null;
            for (Event event : events) {
                if (event.amount() > highest) {
                    highest = event.amount();
                    context.output(PEAKS, Recorder.cells(event.user(), highest));
                }
                last = event.user();
            }
            out.collect(Recorder.cells(context.window().getStart(), context.window().getEnd(),
                    events.iterator().next().user(), last));
        }
    }

    /** Three windows in a row, with a key of two columns, of one, and of none. */
    static void cascade(Feed feed) {
        var items = Total.of(feed.events().keyBy(e -> Recorder.cells(e.user(), e.item()))
                .window(Parts.tumbling(100)));
        var users = Total.of(
                items.keyBy(total -> total.key().split(",")[0]).window(Parts.sliding(400, 200)));

        Recorder.byKey("cascade.items", items, 2);
        Recorder.byKey("cascade.users", users);
        Recorder.inOrder("cascade.all", Total.of(users.windowAll(Parts.tumbling(600))));
    }

    /** The late firings of one window fire the next again, or come too late for it. */
    static void lateCascade(Feed feed) {
        var users = Total.of(feed.events().keyBy(Event::user).window(Parts.sliding(200, 100))
                .allowedLateness(Duration.ofMillis(500)));
        var counts = Total.of(users.keyBy(Total::count).window(Parts.tumbling(200))
                .allowedLateness(Duration.ofMillis(100))
                .sideOutputLateData(LATE_TOTALS));

        Recorder.byKey("late_cascade.users", users);
        Recorder.byKey("late_cascade.counts", counts);
        Recorder.inOrder("late_cascade.late", counts.getSideOutput(LATE_TOTALS));
    }
}
