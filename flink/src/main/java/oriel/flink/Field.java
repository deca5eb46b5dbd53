package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A value of each record, for aggregates. Those that share one {@code Field} share its extraction.
 * Its functions cannot be rich ones.
 *
 * @param <T> the type of the records
 */
public final class Field<T> implements Serializable {
    private static final long serialVersionUID = 1;

    /** Extracts an integer. */
    @FunctionalInterface
    public interface ToLong<T> extends Serializable {
        long extract(T record) throws Exception;
    }

    /** Extracts a floating-point number. */
    @FunctionalInterface
    public interface ToDouble<T> extends Serializable {
        double extract(T record) throws Exception;
    }

    /** Extracts text, or null for no value. */
    @FunctionalInterface
    public interface ToText<T> extends Serializable {
        String extract(T record) throws Exception;
    }

    private final Column.Type type;

    /** The one of the three that suits the type. */
    private final Serializable extractor;

    private final List<FilterFunction<T>> conditions;

    private Field(Column.Type type, Serializable extractor, List<FilterFunction<T>> conditions) {
        this.type = type;
        this.extractor = plain(extractor);
        this.conditions = List.copyOf(conditions);
    }

    /** A rich function would never be opened, and might give wrong values with no sign of it. */
    private static <F> F plain(F function) {
        checkArgument(
                !(function instanceof RichFunction),
                "oriel: a field's extractor or condition cannot be a RichFunction, as %s is",
                function.getClass().getName());
        return function;
    }

    public static <T> Field<T> ofLong(ToLong<T> extractor) {
        return new Field<>(Column.Type.LONG, extractor, List.of());
    }

    public static <T> Field<T> ofDouble(ToDouble<T> extractor) {
        return new Field<>(Column.Type.DOUBLE, extractor, List.of());
    }

    public static <T> Field<T> ofString(ToText<T> extractor) {
        return new Field<>(Column.Type.STRING, extractor, List.of());
    }

    /**
     * The same field, with no value in the records that fail the condition. The extractor does not
     * see those, so this also suits a member that may be null.
     */
    public Field<T> when(FilterFunction<T> condition) {
        List<FilterFunction<T>> all = new ArrayList<>(conditions);
        all.add(plain(condition));
        return new Field<>(type, extractor, all);
    }

    Column.Type type() {
        return type;
    }

    void clean(StreamExecutionEnvironment env) {
        env.clean(extractor);
        conditions.forEach(env::clean);
    }

    private boolean hasValue(T record) throws Exception {
        for (int i = 0; i < conditions.size(); i++) {
            if (!conditions.get(i).filter(record)) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("unchecked")
    void write(T record, Column column, int row) throws Exception {
        if (!hasValue(record)) {
            column.putNull(row);
        } else if (type == Column.Type.LONG) {
            column.putLong(row, ((ToLong<T>) extractor).extract(record));
        } else if (type == Column.Type.DOUBLE) {
            column.putDouble(row, ((ToDouble<T>) extractor).extract(record));
        } else {
            column.putString(row, ((ToText<T>) extractor).extract(record));
        }
    }
}
