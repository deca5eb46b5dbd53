package oriel.flink;

import org.apache.flink.streaming.api.windowing.assigners.SessionWindowTimeGapExtractor;

import java.util.ArrayList;
import java.util.List;

/** The records that wait to cross into the core, as columns. */
final class Batch<T> {
    /** In the order of binding.c: these four, the keys' and the fields'. */
    final Column[] columns;

    private final Column times = new Column(Column.Type.LONG);
    private final Column groups = new Column(Column.Type.LONG);
    private final Column rowNumbers = new Column(Column.Type.LONG);
    private final Column gaps = new Column(Column.Type.LONG);

    private final KeyShape key;
    private final SessionWindowTimeGapExtractor<? super T> gapExtractor;
    private final List<Field<T>> fields;
    private final Column[] keyColumns;
    private final Column[] textColumns;
    private final int firstField;
    private int count;

    Batch(Definition<T> definition) {
        key = definition.key();
        gapExtractor = definition.windows().gaps();
        fields = definition.fields();
        keyColumns = key.types().stream().map(Column::new).toArray(Column[]::new);
        List<Column> all = new ArrayList<>(List.of(times, groups, rowNumbers, gaps));
        all.addAll(List.of(keyColumns));
        firstField = all.size();
        fields.forEach(field -> all.add(new Column(field.type())));
        columns = all.toArray(Column[]::new);
        textColumns = all.stream().filter(c -> c.type == Column.Type.STRING).toArray(Column[]::new);
        for (int row = 0; row < Column.ROWS; row++) {
            rowNumbers.putLong(row, row);
        }
    }

    /** -1 for no field. */
    int columnOf(Field<T> field) {
        return field == null ? -1 : firstField + fields.indexOf(field);
    }

    int count() {
        return count;
    }

    void add(T record, long timeMs, Object recordKey, int group) throws Exception {
        times.putLong(count, timeMs);
        groups.putLong(count, group);
        if (gapExtractor != null) {
            gaps.putLong(count, gapOf(record));
        }
        key.write(recordKey, keyColumns, count);
        for (int i = 0; i < fields.size(); i++) {
            fields.get(i).write(record, columns[firstField + i], count);
        }
        count++;
    }

    private long gapOf(T record) {
        long gapMs = gapExtractor.extract(record);
        if (gapMs <= 0) {
            throw new OrielException("a record's session gap is " + gapMs + " ms, not above 0");
        }
        return gapMs;
    }

    boolean isFull() {
        boolean isFull = count == Column.ROWS;
        for (Column column : textColumns) {
            isFull |= column.textOffset(count) >= Column.USUAL_TEXT_BYTES;
        }
        return isFull;
    }

    void clear() {
        count = 0;
        for (Column column : columns) {
            column.clear();
        }
    }
}
