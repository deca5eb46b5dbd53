import static oriel.flink.Aggregate.*;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.ParameterTool;

import oriel.flink.Field;
import oriel.flink.OrielWindows;
import oriel.flink.WindowResult;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Runs scenarios with Flink's operator, with oriel's or with both, and writes a line for each
 * result and late record. Tabs part its operator, scenario, timestamp and watermark, the values
 * that are exact, those that may round differently, and those that are estimates.
 */
public final class Compare {
    private static final OutputTag<Event> LATE =
            new OutputTag<>("late") {
                private static final long serialVersionUID = 1;
            };

    private static final Field<Event> PRICE =
            Field.<Event>ofLong(e -> e.price).when(e -> e.price != null);
    private static final Field<Event> WEIGHT = Field.ofDouble(e -> e.weight);
    private static final Field<Event> NOTE = Field.ofString(e -> e.note);
    private static final Field<Event> ID = Field.ofLong(e -> e.id);

    public static void main(String[] arguments) throws Exception {
        ParameterTool options = ParameterTool.fromArgs(arguments);
        var env = StreamExecutionEnvironment.getExecutionEnvironment();
        DataStream<Event> events = Events.read(env, options);
        DataStream<String> all = null;
        for (int number = 0; number < options.getInt("scenarios"); number++) {
            Scenario scenario = Scenario.of(options.getLong("seed"), number);
            for (String operator : options.get("operators").split(",")) {
                var results =
                        operator.equals("oriel")
                                ? ours(scenario, events)
                                : flinks(scenario, events);
                String label = operator + "\t" + number;
                DataStream<String> late =
                        results.getSideOutput(LATE).map(e -> "late " + e.index + "\t\t");
                DataStream<String> lines =
                        results.uid(label)
                                .process(new Stamp(label))
                                .union(late.process(new Stamp(label)));
                all = all == null ? lines : all.union(lines);
            }
        }
        Events.write(all, options);
        env.execute();
    }

    private static SingleOutputStreamOperator<String> ours(
            Scenario scenario, DataStream<Event> events) {
        return OrielWindows.of(scenario.keyBy(events), scenario.windows())
                .allowedLateness(scenario.lateness())
                .sideOutputLateData(LATE)
                .aggregate(
                        List.of(
                                count(),
                                count(PRICE),
                                countDistinct(NOTE),
                                wrappingSum(ID),
                                sum(PRICE),
                                min(PRICE),
                                max(PRICE),
                                firstValue(PRICE),
                                min(NOTE),
                                max(NOTE),
                                lastValue(NOTE),
                                sum(WEIGHT),
                                max(WEIGHT),
                                avg(PRICE),
                                varPop(WEIGHT),
                                varSamp(WEIGHT),
                                stddevPop(WEIGHT),
                                stddevSamp(WEIGHT),
                                approxPercentile(WEIGHT, 0.75),
                                approxCountDistinct(ID)),
                        Compare::lineOf);
    }

    private static String lineOf(WindowResult<Object> w) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            if (i >= 8 && i < 11) {
                values.add(w.getString(i));
            } else if (w.isNull(i)) {
                values.add(null);
            } else {
                values.add(i < 8 || i == 19 ? (Object) w.getLong(i) : (Object) w.getDouble(i));
            }
        }
        return line(w.key(), w.start(), w.end(), values);
    }

    private static SingleOutputStreamOperator<String> flinks(
            Scenario scenario, DataStream<Event> events) {
        return scenario.keyBy(events)
                .window(scenario.windows())
                .allowedLateness(scenario.lateness())
                .sideOutputLateData(LATE)
                .process(new Plainly());
    }

    /** The same values, from all the records of a window. */
    private static final class Plainly
            extends ProcessWindowFunction<Event, String, Object, TimeWindow> {
        private static final long serialVersionUID = 1;

        @Override
        public void process(
                Object key, Context context, Iterable<Event> records, Collector<String> out) {
            List<Event> all = new ArrayList<>();
            records.forEach(all::add);
            all.sort(Comparator.comparingLong(e -> e.index));
            List<Long> prices = all.stream().map(e -> e.price).filter(Objects::nonNull).toList();
            List<String> notes = all.stream().map(e -> e.note).filter(Objects::nonNull).toList();
            List<Double> weights = all.stream().map(e -> e.weight).sorted().toList();
            int count = all.size();
            Long total = prices.stream().reduce(Long::sum).orElse(null);
            double weight = weights.stream().reduce(0.0, Double::sum);
            double squares =
                    weights.stream().mapToDouble(w -> Math.pow(w - weight / count, 2)).sum();
            List<Object> values =
                    Arrays.asList(
                            count,
                            prices.size(),
                            notes.stream().distinct().count(),
                            all.stream().mapToLong(e -> e.id).sum(),
                            total,
                            prices.stream().min(Long::compare).orElse(null),
                            prices.stream().max(Long::compare).orElse(null),
                            prices.isEmpty() ? null : prices.get(0),
                            notes.stream().min(String::compareTo).orElse(null),
                            notes.stream().max(String::compareTo).orElse(null),
                            notes.isEmpty() ? null : notes.get(notes.size() - 1),
                            weight,
                            weights.get(count - 1),
                            total == null ? null : (double) total / prices.size(),
                            squares / count,
                            count == 1 ? null : squares / (count - 1),
                            Math.sqrt(squares / count),
                            count == 1 ? null : Math.sqrt(squares / (count - 1)),
                            weights.get((int) (0.75 * (count - 1))),
                            all.stream().map(e -> e.id).distinct().count());
            out.collect(line(key, context.window().getStart(), context.window().getEnd(), values));
        }
    }

    private static String line(Object key, long start, long end, List<Object> values) {
        return String.join(
                "\t",
                joined(List.of(key, key.getClass().getSimpleName(), start, end))
                        + " "
                        + joined(values.subList(0, 13)),
                joined(values.subList(13, 18)),
                joined(values.subList(18, 20)));
    }

    /** Text is in hexadecimal, which keeps lone surrogates apart, or as its hash if it is long. */
    private static String joined(List<Object> values) {
        return values.stream().map(Compare::spelled).collect(Collectors.joining(" "));
    }

    private static String spelled(Object value) {
        String text = String.valueOf(value);
        if (text.matches("[\\w.-]{1,40}")) {
            return text;
        }
        return text.length() > 40
                ? "#" + text.hashCode()
                : text.chars()
                        .mapToObj(Integer::toHexString)
                        .collect(Collectors.joining(".", "'", "'"));
    }

    private static final class Stamp extends ProcessFunction<String, String> {
        private static final long serialVersionUID = 1;

        private final String label;

        Stamp(String label) {
            this.label = label;
        }

        @Override
        public void processElement(String line, Context context, Collector<String> out) {
            long watermark = context.timerService().currentWatermark();
            out.collect(label + "\t" + context.timestamp() + "\t" + watermark + "\t" + line);
        }
    }
}
