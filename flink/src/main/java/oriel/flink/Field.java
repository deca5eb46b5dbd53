package oriel.flink;

import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

import java.io.Serializable;
import java.util.Objects;

/**
 * A value of each record, for aggregates. Those that share one {@code Field} share its extraction.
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

    private final FilterFunction<T> condition;

    private Field(Column.Type type, Serializable extractor, FilterFunction<T> condition) {
        this.type = type;
        this.extractor = Objects.requireNonNull(extractor);
        this.condition = condition;
    }

    public static <T> Field<T> ofLong(ToLong<T> extractor) {
        return new Field<>(Column.Type.LONG, extractor, null);
    }

    public static <T> Field<T> ofDouble(ToDouble<T> extractor) {
        return new Field<>(Column.Type.DOUBLE, extractor, null);
    }

    public static <T> Field<T> ofString(ToText<T> extractor) {
        return new Field<>(Column.Type.STRING, extractor, null);
    }

    /**
     * The same field, with no value in the records that fail the condition. The extractor does not
     * see those, so this also suits a member that may be null.
     */
    public Field<T> when(FilterFunction<T> condition) {
        Objects.requireNonNull(condition);
        FilterFunction<T> earlier = this.condition;
        return new Field<>(
                type,
                extractor,
                earlier == null
                        ? condition
                        : record -> earlier.filter(record) && condition.filter(record));
    }

    Column.Type type() {
        return type;
    }

    void clean(StreamExecutionEnvironment env) {
        env.clean(extractor);
        env.clean(condition);
    }

    @SuppressWarnings("unchecked")
    void write(T record, Column column, int row) throws Exception {
        if (condition != null && !condition.filter(record)) {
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
