package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.api.java.typeutils.TupleTypeInfo;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Spreads a key over columns, the first of which is columns[0], and puts it together again. */
sealed interface KeyShape extends Serializable {
    /** The core's limit. */
    int MOST_COLUMNS = 63;

    void write(Object key, Column[] columns, int row);

    Object read(Column[] columns, int row);

    List<Column.Type> types();

    /** Is stored with the state: keys of another type fall into other key groups. */
    String description();

    static KeyShape of(TypeInformation<?> type) {
        KeyShape shape = of(type, 0);
        int count = shape.types().size();
        checkArgument(
                count <= MOST_COLUMNS,
                "oriel: the key has %s members; the limit is %s",
                count,
                MOST_COLUMNS);
        return shape;
    }

    private static KeyShape of(TypeInformation<?> type, int firstColumn) {
        if (type.equals(Types.LONG) || type.equals(Types.INT)) {
            return new Integral(firstColumn, type.equals(Types.INT));
        }
        if (type.equals(Types.STRING)) {
            return new Text(firstColumn);
        }
        checkArgument(
                type instanceof TupleTypeInfo
                        && type.getTypeClass() == Tuple.getTupleClass(type.getArity()),
                "oriel: a key is a Long, an Integer, a String or one of Flink's tuples of these,"
                        + " and not %s",
                type);
        List<KeyShape> members = new ArrayList<>();
        int column = firstColumn;
        for (int i = 0; i < type.getArity(); i++) {
            members.add(of(((TupleTypeInfo<?>) type).getTypeAt(i), column));
            column += members.get(i).types().size();
        }
        return new Members(List.copyOf(members));
    }

    record Integral(int column, boolean isInt) implements KeyShape {
        @Override
        public void write(Object key, Column[] columns, int row) {
            if (key == null) {
                columns[column].putNull(row);
            } else {
                columns[column].putLong(row, isInt ? (int) key : (long) key);
            }
        }

        @Override
        public Object read(Column[] columns, int row) {
            if (columns[column].isNull(row)) {
                return null;
            }
            long key = columns[column].getLong(row);
            return isInt ? (Object) (int) key : (Object) key;
        }

        @Override
        public List<Column.Type> types() {
            return List.of(Column.Type.LONG);
        }

        @Override
        public String description() {
            return isInt ? "Integer" : "Long";
        }
    }

    record Text(int column) implements KeyShape {
        @Override
        public void write(Object key, Column[] columns, int row) {
            columns[column].putString(row, (String) key);
        }

        @Override
        public Object read(Column[] columns, int row) {
            return columns[column].getString(row);
        }

        @Override
        public List<Column.Type> types() {
            return List.of(Column.Type.STRING);
        }

        @Override
        public String description() {
            return "String";
        }
    }

    record Members(List<KeyShape> members) implements KeyShape {
        @Override
        public void write(Object key, Column[] columns, int row) {
            for (int i = 0; i < members.size(); i++) {
                members.get(i).write(((Tuple) key).getField(i), columns, row);
            }
        }

        @Override
        public Object read(Column[] columns, int row) {
            Tuple key = Tuple.newInstance(members.size());
            for (int i = 0; i < members.size(); i++) {
                key.setField(members.get(i).read(columns, row), i);
            }
            return key;
        }

        @Override
        public List<Column.Type> types() {
            return members.stream().flatMap(member -> member.types().stream()).toList();
        }

        @Override
        public String description() {
            return members.stream()
                    .map(KeyShape::description)
                    .collect(Collectors.joining(", ", "(", ")"));
        }
    }
}
