package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.util.OutputTag;

import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * Takes the place of {@code keyed.window(assigner)}, with oriel keeping the windows.
 *
 * <pre>{@code
 * OrielWindows.of(bids.keyBy(Bid::auction), TumblingEventTimeWindows.of(Duration.ofMinutes(1)))
 *         .aggregate(
 *                 List.of(Aggregate.count(), Aggregate.sum(Field.ofLong(Bid::price))),
 *                 w -> new Total(w.key(), w.end(), w.getLong(0), w.getLong(1)));
 * }</pre>
 *
 * <p>What the operator cannot do is refused here, with an {@link IllegalArgumentException}.
 * Building a job loads no native code, so the client may run on any platform.
 *
 * @param <T> the type of the records
 * @param <K> the type of their key
 */
public final class OrielWindows<T, K> {
    /** As much as Flink's own window aggregation in batch SQL asks for. */
    private static final int MEMORY_WEIGHT = 128;

    private final KeyedStream<T, K> input;
    private final KeyShape key;
    private final WindowShape<T> windows;
    private long latenessMs;
    private OutputTag<T> lateTag;

    private OrielWindows(KeyedStream<T, K> input, WindowAssigner<? super T, ?> assigner) {
        this.input = input;
        this.key = KeyShape.of(input.getKeyType());
        this.windows = WindowShape.of(assigner);
    }

    /**
     * The keys are {@code Long}, {@code Integer}, {@code String} or Flink's tuples of these. The
     * assigner is one of Flink's for tumbling, sliding or session windows in event time.
     */
    public static <T, K> OrielWindows<T, K> of(
            KeyedStream<T, K> input, WindowAssigner<? super T, ?> assigner) {
        return new OrielWindows<>(input, assigner);
    }

    /** Keeps a window this long after its end. Each record that comes meanwhile fires it again. */
    public OrielWindows<T, K> allowedLateness(Duration lateness) {
        checkArgument(!lateness.isNegative(), "oriel: the allowed lateness is negative");
        latenessMs = lateness.toMillis();
        return this;
    }

    /** Sends the records that are too late for all their windows to a side output. */
    public OrielWindows<T, K> sideOutputLateData(OutputTag<T> tag) {
        lateTag = input.getExecutionEnvironment().clean(Objects.requireNonNull(tag));
        return this;
    }

    /**
     * Gives one record each time a window fires, with the window's last millisecond as its
     * timestamp. If Flink cannot work out the type that {@code result} returns, follow this with
     * {@code returns}.
     */
    public <R> SingleOutputStreamOperator<R> aggregate(
            List<Aggregate<T>> aggregates, MapFunction<WindowResult<K>, R> result) {
        StreamExecutionEnvironment env = input.getExecutionEnvironment();
        checkArgument(
                env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                        == RuntimeExecutionMode.STREAMING,
                "oriel: " + OrielWindowOperator.NOT_STREAMING);
        Definition<T> definition = new Definition<>(key, windows, latenessMs, aggregates);
        definition.fields().forEach(field -> field.clean(env));
        TypeInformation<R> type =
                TypeExtractor.getMapReturnTypes(result, null, "OrielWindows.aggregate", true);
        SingleOutputStreamOperator<R> results =
                input.transform(
                        "OrielWindows",
                        type,
                        new OrielWindowOperator<>(
                                definition, input.getKeySelector(), env.clean(result), lateTag));
        results.getTransformation()
                .declareManagedMemoryUseCaseAtOperatorScope(
                        ManagedMemoryUseCase.OPERATOR, MEMORY_WEIGHT);
        return results.setDescription("OrielWindows(" + windows.description() + ")");
    }
}
