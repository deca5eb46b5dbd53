import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.runtime.generated.CompileUtils;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.apache.flink.table.runtime.operators.TableStreamOperator;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * Writes Flink's outcomes into files of expressions. See README.md.
 *
 * <p>Flink plans each query in full, and the operator that it generates is then called here, with
 * no job around it. That is much faster, and tells which rows fail.
 */
public final class ExpressionRecorder {
    private static final PrintStream REPORT = System.out;
    private static final Pattern COLUMN = Pattern.compile("column (\\S+) (.+?): (.*)");
    private static final Pattern EXPRESSION = Pattern.compile("(.*?)( ==> .*?)?( ~~> .*)?");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");

    private record Column(String name, String type, List<String> cells) {}

    private final StreamTableEnvironment flink =
            StreamTableEnvironment.create(StreamExecutionEnvironment.createLocalEnvironment(1));
    private final List<Column> columns = new ArrayList<>();
    private List<RowData> rows; // null until the columns are next needed

    private ExpressionRecorder() {
        flink.getConfig().set("table.local-time-zone", "UTC");
    }

    public static void main(String[] args) throws Exception {
        // Flink prints the code that it cannot compile.
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        boolean again = List.of(args).contains("--all");
        for (String name : args) {
            if (!name.equals("--all")) {
                ExpressionRecorder recorder = new ExpressionRecorder();
                List<String> lines = new ArrayList<>();
                for (String line : Files.readAllLines(Path.of(name))) {
                    lines.add(recorder.rewrite(line, again));
                }
                Files.write(Path.of(name), lines);
            }
        }
    }

    private String rewrite(String line, boolean again) throws Exception {
        Matcher column = COLUMN.matcher(line);
        Matcher parts = EXPRESSION.matcher(line);
        if (column.matches()) {
            List<String> cells = List.of(column.group(3).split(" \\| "));
            columns.add(new Column(column.group(1), column.group(2), cells));
            rows = null;
        } else if (line.equals("table")) {
            columns.clear();
            rows = null;
        } else if (line.startsWith("zone ")) {
            flink.getConfig().set("table.local-time-zone", line.substring("zone ".length()));
        } else if (!line.isEmpty() && !line.startsWith("#") && parts.matches()
                && (again || parts.group(2) == null)) {
            String difference = parts.group(3) == null ? "" : parts.group(3);
            return parts.group(1) + " ==> " + outcome(parts.group(1)) + difference;
        }
        return line;
    }

    private void makeTable() throws Exception {
        flink.executeSql("DROP TEMPORARY TABLE IF EXISTS t");
        String schema = columns.stream().map(c -> c.name() + " " + c.type() + ", ")
                .collect(Collectors.joining());
        flink.executeSql("CREATE TEMPORARY TABLE t (" + schema + "unused INT)"
                + " WITH ('connector' = 'datagen')");
        int count = columns.stream().mapToInt(c -> c.cells().size()).max().orElse(1);
        rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            StringBuilder list = new StringBuilder();
            for (Column c : columns) {
                String cell = i < c.cells().size() ? c.cells().get(i) : "NULL";
                list.append("CAST(" + cell + " AS " + c.type() + "), ");
            }
            rows.add(plan(list.toString()).apply(new GenericRowData(columns.size() + 1)));
        }
    }

    private String outcome(String expression) throws Exception {
        if (rows == null) {
            makeTable();
        }
        Host operator;
        try {
            operator = plan(expression + ", ");
        } catch (Exception | AssertionError e) {
            REPORT.println(expression + ": " + reason(e));
            return "refused";
        }
        LogicalType type = operator.type.toRowType().getTypeAt(0);
        List<String> values = new ArrayList<>();
        for (RowData row : rows) {
            try {
                values.add(show(field(operator.apply(row), type, 0), type));
            } catch (Exception | AssertionError e) {
                values.add("fails");
            }
        }
        boolean alike = values.stream().distinct().count() == 1;
        String name = type.asSummaryString().replace(" NOT NULL", "")
                .replaceAll("INTERVAL (DAY|HOUR|MINUTE|SECOND)[^,>]*", "INTERVAL SECOND(3)")
                .replaceAll("INTERVAL (YEAR|MONTH)[^,>]*", "INTERVAL MONTH");
        return name + ": " + (alike ? values.get(0) : String.join(" | ", values));
    }

    /** Stands in for the base class of a generated operator. */
    public abstract static class Host extends TableStreamOperator<RowData>
            implements OneInputStreamOperator<RowData, RowData> {
        private static final long serialVersionUID = 1;
        private InternalTypeInfo<?> type;
        private transient RowData result;

        public Host() {}

        public void keep(StreamRecord<RowData> record) {
            result = type.toRowSerializer().copy(record.getValue());
        }

        private RowData apply(RowData row) throws Exception {
            processElement(new StreamRecord<>(row));
            return result;
        }
    }

    private Host plan(String selectList) throws Exception {
        Table query = flink.sqlQuery("SELECT " + selectList + "0 AS unused FROM t");
        Transformation<?> step = flink.toDataStream(query).getTransformation();
        while (!step.getName().startsWith("Calc")) {
            step = step.getInputs().get(0);
        }
        Object factory = ((OneInputTransformation<?, ?>) step).getOperatorFactory();
        GeneratedClass<?> generated = ((CodeGenOperatorFactory<?>) factory).getGeneratedClass();
        String code = generated.getCode()
                .replace(TableStreamOperator.class.getName(), Host.class.getCanonicalName())
                .replace("this.setup(task, config, output);", "")
                .replace(".setProcessingTimeService(processingTimeService)", ".hashCode()")
                .replace("super.open();", "")
                .replace("FunctionContext(getRuntimeContext())",
                        "FunctionContext(null, ClassLoader.getSystemClassLoader(), null)")
                .replace("output.collect(", "keep(")
                .replace("getRuntimeContext().getUserCodeClassLoader()",
                        "ClassLoader.getSystemClassLoader()");
        Class<?> compiled = CompileUtils.compile(
                ClassLoader.getSystemClassLoader(), generated.getClassName(), code);
        Host operator = (Host) compiled.getConstructors()[0]
                .newInstance(generated.getReferences(), null, null, null, null);
        operator.type = (InternalTypeInfo<?>) step.getOutputType();
        operator.open();
        return operator;
    }

    private static Object field(RowData row, LogicalType type, int index) {
        return RowData.createFieldGetter(type.copy(true), index).getFieldOrNull(row);
    }

    private static String element(ArrayData array, LogicalType type, int index) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
        return show(getter.getElementOrNull(array, index), type);
    }

    private static String show(Object value, LogicalType type) {
        List<LogicalType> parts = type.getChildren();
        if (value == null) {
            return "NULL";
        } else if (value instanceof RowData row) {
            return IntStream.range(0, parts.size())
                    .mapToObj(i -> show(field(row, parts.get(i), i), parts.get(i)))
                    .collect(Collectors.joining(", ", "(", ")"));
        } else if (value instanceof ArrayData array) {
            return IntStream.range(0, array.size()).mapToObj(i -> element(array, parts.get(0), i))
                    .collect(Collectors.joining(", ", "[", "]"));
        } else if (value instanceof MapData map) {
            return IntStream.range(0, map.size())
                    .mapToObj(i -> element(map.keyArray(), parts.get(0), i) + "="
                            + element(map.valueArray(), parts.get(1), i))
                    .collect(Collectors.joining(", ", "{", "}"));
        } else if (value instanceof TimestampData time) {
            int nanos = time.getNanoOfMillisecond();
            return time.toLocalDateTime().toLocalDate() + " " + TIME.format(time.toLocalDateTime())
                    + (nanos == 0 ? "" : String.format("%06d", nanos));
        }
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> "'" + value.toString().replace("\n", "\\n").replace("\r", "\\r")
                    .replace("\t", "\\t").replace("\0", "\\0") + "'";
            case DECIMAL -> ((DecimalData) value).toBigDecimal().toPlainString();
            case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
            case TIME_WITHOUT_TIME_ZONE ->
                    TIME.format(LocalTime.MIDNIGHT.plusNanos((Integer) value * 1_000_000L));
            default -> value.toString();
        };
    }

    /** The first line of the innermost cause. */
    private static String reason(Throwable error) {
        while (error.getCause() != null && error.getCause().getMessage() != null) {
            error = error.getCause();
        }
        return String.valueOf(error.getMessage()).strip().lines().findFirst().orElse("");
    }
}
