import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.co.CoProcessFunction;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** Pipelines with two sources, whose results do not depend on how those interleave. */
@SuppressWarnings("serial")
final class TwoInputs {
    private static final long TERM_MS = 80;
    private static final OutputTag<String> BUYERS = Parts.tag("buyers", String.class);
    private static final OutputTag<Payment> LARGE = Parts.tag("large", Payment.class);
    private static final OutputTag<Payment> UNPAID = Parts.tag("unpaid", Payment.class);

    public record Payment(long item, long amount) implements Amount {
        @Override
        public String toString() {
            return Recorder.cells(item, amount);
        }
    }

    private static DataStream<Event> orders(Feed feed) {
        return Parts.punctual(feed.left(Feed.bounded(Feed.DELAY_MS)));
    }

    private static DataStream<Event> others(Feed feed) {
        return Parts.punctual(feed.right(Feed.bounded(200)));
    }

    private static DataStream<Payment> payments(Feed feed) {
        return others(feed).map(event -> new Payment(event.item(), event.amount()));
    }

    /** A union of three streams, two of them from one source. */
    static void union(Feed feed) {
        var orders = orders(feed);
        var all = orders.union(others(feed), orders.filter(event -> event.amount() > 50));

        Recorder.unordered("union.rows", all);
        Recorder.byKey("union.totals",
                Total.of(all.keyBy(Event::user).window(Parts.sliding(300, 100))));
    }

    /** A function over two schemas with no key, and side outputs from one input and from both. */
    static void connect(Feed feed) {
        var changes = orders(feed).connect(payments(feed)).process(new Balance());

        Recorder.unordered("connect.changes", changes);
        Recorder.inOrder("connect.buyers", changes.getSideOutput(BUYERS));
        Recorder.byKey("connect.balances",
                Total.of(changes.keyBy(Payment::item).window(Parts.tumbling(200))));
        Recorder.inOrder("connect.large_totals",
                Total.of(changes.getSideOutput(LARGE).windowAll(Parts.tumbling(300))));
    }

    private static final class Balance extends CoProcessFunction<Event, Payment, Payment> {
        @Override
        public void processElement1(Event order, Context context, Collector<Payment> out) {
            context.output(BUYERS, order.user());
            change(new Payment(order.item(), -order.amount()), context, out);
        }

        @Override
        public void processElement2(Payment payment, Context context, Collector<Payment> out) {
            change(payment, context, out);
        }

        private void change(Payment change, Context context, Collector<Payment> out) {
            out.collect(change);
            if (Math.abs(change.amount()) > 70) {
                context.output(LARGE, change);
            }
        }
    }

    /** Matches orders with the payments of the next 80 ms, once the watermark has passed those. */
    static void keyedConnect(Feed feed) {
        var paid = orders(feed).keyBy(Event::item)
                .connect(payments(feed).keyBy(Payment::item))
                .process(new Match());

        Recorder.byKey("keyed_connect.paid", paid);
        Recorder.byKey("keyed_connect.unpaid", paid.getSideOutput(UNPAID));
        Recorder.inOrder("keyed_connect.large", paid.getSideOutput(LARGE));
        Recorder.inOrder("keyed_connect.unpaid_totals",
                Total.of(paid.getSideOutput(UNPAID).windowAll(Parts.tumbling(300))));
    }

    private static final class Match extends KeyedCoProcessFunction<Long, Event, Payment, String> {
        private MapState<Long, Long> ordered;
        private MapState<Long, Long> paid;

        @Override
        public void open(OpenContext context) {
            ordered = amountsByTime("ordered");
            paid = amountsByTime("paid");
        }

        @Override
        public void processElement1(Event order, Context context, Collector<String> out)
                throws Exception {
            hold(ordered, order.amount(), context);
        }

        @Override
        public void processElement2(Payment payment, Context context, Collector<String> out)
                throws Exception {
            hold(paid, payment.amount(), context);
            if (payment.amount() > 70) {
                context.output(LARGE, payment);
            }
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<String> out)
                throws Exception {
            long sum = 0;
            for (var payment : paid.entries()) {
                sum += payment.getKey() <= time ? payment.getValue() : 0;
            }
            Long owed = ordered.get(time - TERM_MS);
            if (owed != null && sum > 0) {
                out.collect(Recorder.cells(context.getCurrentKey(), owed, sum));
            } else if (owed != null) {
                context.output(UNPAID, new Payment(context.getCurrentKey(), owed));
            }
            ordered.remove(time - TERM_MS);
            paid.remove(time - TERM_MS);
        }

        private MapState<Long, Long> amountsByTime(String name) {
            return getRuntimeContext().getMapState(
                    new MapStateDescriptor<>(name, Long.class, Long.class));
        }

        private void hold(MapState<Long, Long> amounts, long amount, Context context)
                throws Exception {
            Long old = amounts.get(context.timestamp());
            amounts.put(context.timestamp(), amount + (old == null ? 0 : old));
            context.timerService().registerEventTimeTimer(context.timestamp() + TERM_MS);
        }
    }
}
