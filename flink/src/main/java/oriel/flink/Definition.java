package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What the job asks of the core. */
record Definition<T>(
        KeyShape key, WindowShape<T> windows, long latenessMs, List<Aggregate<T>> aggregates)
        implements Serializable {
    /** Well within the core's limit on columns, whatever the key. */
    private static final int MOST_AGGREGATES = 1000;

    Definition {
        checkArgument(
                !aggregates.isEmpty() && aggregates.size() <= MOST_AGGREGATES,
                "oriel: there are %s aggregates; expected 1 to %s",
                aggregates.size(),
                MOST_AGGREGATES);
        aggregates = List.copyOf(aggregates);
    }

    /** Each once. */
    List<Field<T>> fields() {
        return aggregates.stream().map(a -> a.field).filter(Objects::nonNull).distinct().toList();
    }

    /** The columns that a {@link WindowResult} reads. */
    Column[] newResultColumns() {
        List<Column.Type> types = new ArrayList<>(key.types());
        types.addAll(List.of(Column.Type.LONG, Column.Type.LONG));
        aggregates.forEach(aggregate -> types.add(aggregate.resultType));
        return types.stream().map(Column::new).toArray(Column[]::new);
    }
}
