package oriel.flink;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;

/**
 * One firing of a window. Aggregates go by their place in the list, from 0.
 *
 * <p>It is a view that moves on to the next firing, so take what you need from it, and do not keep
 * or return it.
 *
 * @param <K> the type of the key
 */
public final class WindowResult<K> {
    private final KeyShape key;

    /** The keys' columns, the window's start and end, and then the aggregates. */
    private final Column[] columns;

    private final int startColumn;
    private final Column[] aggregates;
    private int row;

    WindowResult(KeyShape key, Column[] columns) {
        this.key = key;
        this.columns = columns;
        this.startColumn = key.types().size();
        this.aggregates = Arrays.copyOfRange(columns, startColumn + 2, columns.length);
    }

    void moveTo(int row) {
        this.row = row;
    }

    @SuppressWarnings("unchecked")
    public K key() {
        return (K) key.read(columns, row);
    }

    /** The window's first millisecond. */
    public long start() {
        return columns[startColumn].getLong(row);
    }

    /** The millisecond after its last. */
    public long end() {
        return columns[startColumn + 1].getLong(row);
    }

    /** Whether the aggregate had too few values to give one. */
    public boolean isNull(int aggregate) {
        return column(aggregate).isNull(row);
    }

    /** Fails if it {@link #isNull} or of another type. */
    public long getLong(int aggregate) {
        return number(aggregate, Column.Type.LONG).getLong(row);
    }

    /** Fails if it {@link #isNull} or of another type. */
    public double getDouble(int aggregate) {
        return number(aggregate, Column.Type.DOUBLE).getDouble(row);
    }

    /** May be null. Fails if it is of another type. */
    public String getString(int aggregate) {
        return column(aggregate, Column.Type.STRING).getString(row);
    }

    private Column column(int aggregate) {
        return aggregates[Objects.checkIndex(aggregate, aggregates.length)];
    }

    private Column column(int aggregate, Column.Type wanted) {
        Column column = column(aggregate);
        if (column.type != wanted) {
            throw new IllegalArgumentException(
                    ("oriel: aggregate " + aggregate + " is a " + column.type + ", not a " + wanted)
                            .toLowerCase(Locale.ROOT));
        }
        return column;
    }

    private Column number(int aggregate, Column.Type wanted) {
        Column column = column(aggregate, wanted);
        if (column.isNull(row)) {
            throw new IllegalStateException(
                    "oriel: aggregate " + aggregate + " is null in this window; ask isNull first");
        }
        return column;
    }
}
