import java.util.Locale;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Pipelines of functions that have no key. */
@SuppressWarnings("serial")
final class Functions {
    private static final OutputTag<Event> LARGE = Parts.tag("large", Event.class);
    private static final OutputTag<String> BEHIND = Parts.tag("behind", String.class);

    /** Filter, map and flat map. Rows that are dropped still move the watermark. */
    static void transforms(Feed feed) {
        var kept = feed.events().filter(event -> event.amount() % 3 != 0);
        var labels = kept.map(event -> Recorder.cells(
                event.user() + "/" + event.item(),
                String.format(Locale.ROOT, "%.3f", event.amount() / 8.0),
                event.item() == 0 ? null : event.amount() / event.item()));
        var copies = kept.flatMap((Event event, Collector<Event> out) -> {
            for (long i = 0; i < event.item() % 4; i++) {
                out.collect(new Event(event.time(), event.user(), i, event.amount() + i));
            }
        }).returns(Event.class);

        Recorder.inOrder("transforms.labels", labels);
        Recorder.inOrder("transforms.copies", copies);
        Recorder.byKey("transforms.totals",
                Total.of(copies.keyBy(Event::item).window(Parts.tumbling(200))));
    }

    /** Two side outputs of a plain process function, one of them windowed. */
    static void routing(Feed feed) {
        var small = feed.events().process(new ProcessFunction<Event, Event>() {
            @Override
            public void processElement(Event event, Context context, Collector<Event> out) {
                long watermark = context.timerService().currentWatermark();
                if (context.timestamp() <= watermark) {
                    context.output(BEHIND, Recorder.cells(event.user(), watermark - event.time()));
                }
                if (event.amount() > 60) {
                    context.output(LARGE, event);
                } else {
                    out.collect(event);
                }
            }
        });
        var large = small.getSideOutput(LARGE);

        Recorder.inOrder("routing.small", small);
        Recorder.inOrder("routing.behind", small.getSideOutput(BEHIND));
        Recorder.inOrder("routing.large", large);
        Recorder.byKey("routing.large_totals",
                Total.of(large.keyBy(Event::user).window(Parts.sliding(300, 100))));
    }
}
