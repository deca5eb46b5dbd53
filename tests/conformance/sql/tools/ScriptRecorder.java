import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.Table;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.CloseableIterator;

/**
 * Runs SQL scripts on a real Flink, all in one JVM, and writes NAME.csv and NAME.types (the
 * result) or NAME.err (Flink's reason for refusing) into a folder. Start it through record.sh.
 *
 * <p>Arguments: DATA_DIR OUT_DIR SCRIPT... The working directory must be an empty scratch folder:
 * each script's inputs are laid out there, so that Flink sees the script's text unchanged.
 */
public final class ScriptRecorder {
    private static final Pattern PATH = Pattern.compile("'path'\\s*=\\s*'([^']+)'");
    private static final Pattern SET = Pattern.compile("(?is)SET\\s+'([^']+)'\\s*=\\s*'([^']*)'");
    private static final Pattern COMMENT = Pattern.compile("(?s)--[^\\n]*|/\\*.*?\\*/");
    private static final Pattern TOKEN =
            Pattern.compile("(?s)'[^']*'|`[^`]*`|" + COMMENT.pattern() + "|;");
    private static final Pattern UNWINDOWED =
            Pattern.compile("\\b(GroupAggregate|OverAggregate|Rank|Deduplicate|Join)\\(");
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS");
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss");

    public static void main(String[] args) throws IOException {
        TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
        Path data = Path.of(args[0]);
        Path out = Files.createDirectories(Path.of(args[1]));
        int surprises = 0;
        for (int i = 2; i < args.length; i++) {
            Path script = Path.of(args[i]);
            String name = script.getFileName().toString().replaceFirst("\\.sql$", "");
            String sql = Files.readString(script);
            layOut(sql, script.getParent(), data);
            long start = System.nanoTime();
            boolean refused = false;
            String note;
            try {
                Recording recording = run(sql);
                Files.write(out.resolve(name + ".csv"), recording.lines());
                Files.write(out.resolve(name + ".types"), recording.types());
                note = (recording.lines().size() - 1) + " rows" + recording.warning();
            } catch (Exception | AssertionError e) {
                refused = true;
                note = reason(e);
                Files.writeString(out.resolve(name + ".err"), note + "\n");
            }
            boolean surprise = refused != name.startsWith("error-");
            surprises += surprise ? 1 : 0;
            System.out.printf(
                    "%s %s (%d ms): %s%n",
                    surprise ? "UNEXPECTED" : "ok",
                    name,
                    (System.nanoTime() - start) / 1_000_000,
                    note);
        }
        System.exit(surprises == 0 ? 0 : 1);
    }

    /** The header followed by the sorted rows, and the SQL type of each column. */
    private record Recording(List<String> lines, List<String> types, String warning) {}

    private static Recording run(String sql) throws Exception {
        Configuration conf = new Configuration();
        conf.setString("execution.runtime-mode", "streaming");
        conf.setString("parallelism.default", "1");
        conf.setString("pipeline.auto-watermark-interval", "0");
        conf.setString("table.local-time-zone", "UTC");
        conf.setString("restart-strategy.type", "none");
        for (String key : List.of("rest.address", "rest.bind-address", "jobmanager.bind-host",
                "jobmanager.rpc.address", "taskmanager.bind-host", "taskmanager.host")) {
            conf.setString(key, "127.0.0.1");
        }
        TableEnvironment env = TableEnvironment.create(conf);
        TableResult result = null;
        String warning = "";
        List<String> statements = statements(sql);
        for (int i = 0; i < statements.size(); i++) {
            String statement = statements.get(i);
            // SET belongs to Flink's SQL client; TableEnvironment does not accept it.
            Matcher set = SET.matcher(COMMENT.matcher(statement).replaceAll("").strip());
            if (set.matches()) {
                env.getConfig().set(set.group(1), set.group(2));
            } else if (i < statements.size() - 1) {
                env.executeSql(statement);
            } else {
                Table query = env.sqlQuery(statement);
                Matcher unwindowed = UNWINDOWED.matcher(query.explain());
                warning = unwindowed.find() ? ", plan has an unwindowed " + unwindowed.group(1) : "";
                result = query.execute();
            }
        }
        ZoneId zone = env.getConfig().getLocalTimeZone();
        List<String> lines = new ArrayList<>();
        try (CloseableIterator<Row> rows = result.collect()) {
            while (rows.hasNext()) {
                Row row = rows.next();
                if (row.getKind() != RowKind.INSERT) {
                    throw new IllegalStateException("the result is not append-only");
                }
                List<String> fields = new ArrayList<>();
                for (int i = 0; i < row.getArity(); i++) {
                    fields.add(field(row.getField(i), zone));
                }
                lines.add(String.join(",", fields));
            }
        }
        Collections.sort(lines);
        lines.add(0, result.getResolvedSchema().getColumnNames().stream()
                .map(ScriptRecorder::quote).collect(Collectors.joining(",")));
        return new Recording(lines, result.getResolvedSchema().getColumnDataTypes().stream()
                .map(type -> type.getLogicalType().asSummaryString().replace(" *ROWTIME*", ""))
                .toList(), warning);
    }

    /** Splits at semicolons outside strings, quoted names and comments. */
    private static List<String> statements(String sql) {
        List<String> all = new ArrayList<>();
        int from = 0;
        for (Matcher m = TOKEN.matcher(sql); m.find(); ) {
            if (m.group().equals(";")) {
                all.add(sql.substring(from, m.start()));
                from = m.end();
            }
        }
        all.add(sql.substring(from));
        all.removeIf(s -> COMMENT.matcher(s).replaceAll("").isBlank());
        return all;
    }

    private static String field(Object value, ZoneId zone) {
        if (value == null) {
            return "";
        } else if (value instanceof Instant instant) {
            return TIMESTAMP.format(instant.atZone(zone));
        } else if (value instanceof LocalDateTime local) {
            return TIMESTAMP.format(local);
        } else if (value instanceof LocalTime time) {
            return TIME.format(time);
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return quote(value.toString());
    }

    private static String quote(String text) {
        boolean plain = !text.isEmpty() && text.chars().noneMatch(c -> ",\"\r\n".indexOf(c) >= 0);
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }

    /** The first line of the innermost cause. */
    private static String reason(Throwable error) {
        while (error.getCause() != null && error.getCause().getMessage() != null) {
            error = error.getCause();
        }
        String message = String.valueOf(error.getMessage()).lines().findFirst().orElse("");
        return error.getClass().getSimpleName() + ": " + message;
    }

    /** Puts data/X (from the data folder) and every other path (from the case folder) in place. */
    private static void layOut(String sql, Path cases, Path data) throws IOException {
        for (Matcher m = PATH.matcher(sql); m.find(); ) {
            Path target = Path.of(m.group(1)).toAbsolutePath().normalize();
            if (!target.startsWith(Path.of("").toAbsolutePath())) {
                continue; // It is somebody's own file, and is read where it lies.
            }
            Path source = m.group(1).startsWith("data/")
                    ? data.resolve(m.group(1).substring("data/".length()))
                    : cases.resolve(m.group(1));
            Path packed = Path.of(source + ".gz");
            Files.createDirectories(target.getParent());
            Files.deleteIfExists(target);
            if (Files.exists(source)) {
                Files.copy(source, target);
            } else if (Files.exists(packed)) {
                try (InputStream in = new GZIPInputStream(Files.newInputStream(packed))) {
                    Files.copy(in, target);
                }
            }
        }
    }
}
