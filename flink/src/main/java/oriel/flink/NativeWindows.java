package oriel.flink;

import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;

/**
 * One of the core's window operators. It needs {@link NativeLibrary#load} first. Give it any stored
 * sections, start it, and then fill its batch and push that. One thread at a time may use it.
 */
final class NativeWindows<T, K> implements AutoCloseable {
    /** An operator's part of the job. */
    record Share(int groupCount, KeyGroupRange groups, long memoryBytes) {}

    /** Takes a snapshot: for each key group a section, in pieces. */
    interface Sections {
        void begin(int group, long length) throws IOException;

        void write(byte[] bytes, int length) throws IOException;
    }

    static final int PIECE_BYTES = 64 << 10;

    // Of oriel_status.
    private static final int OK = 0;
    private static final int NO_MEMORY = 3;
    private static final int WRONG_SNAPSHOT = 6;

    // The offsets in binding.c's report.
    private static final int MEMORY_BYTES = 0;
    private static final int OPEN_WINDOWS = 8;
    private static final int LATE_COUNT = 16;
    private static final int LATE_ROWS = 24;

    final Batch<T> batch;

    private final Definition<T> definition;
    private final Share share;
    private final BitSet storedGroups = new BitSet();
    private final Column[] resultColumns;
    private final WindowResult<K> result;
    private final ThrowingConsumer<WindowResult<K>, Exception> onResult;
    private final ByteBuffer report = Column.direct(LATE_ROWS + Column.ROWS * Long.BYTES);
    private long handle;

    NativeWindows(
            Definition<T> definition,
            Share share,
            ThrowingConsumer<WindowResult<K>, Exception> onResult) {
        this.definition = definition;
        this.share = share;
        this.onResult = onResult;
        batch = new Batch<>(definition);
        resultColumns = definition.newResultColumns();
        result = new WindowResult<>(definition.key(), resultColumns);
        int[] types = Arrays.stream(batch.columns).mapToInt(column -> column.type.code).toArray();
        handle = create(types, definition.key().types().size(), resultColumns.length, report);
        if (handle == 0) {
            throw new OrielException("out of native memory");
        }
        define();
        for (int i = 0; i < resultColumns.length; i++) {
            bindResult(i);
        }
    }

    private void define() {
        WindowShape<T> windows = definition.windows();
        setWindows(
                handle,
                windows.kind().ordinal(),
                windows.sizeMs(),
                windows.slideMs(),
                windows.offsetMs(),
                definition.latenessMs());
        for (Aggregate<T> one : definition.aggregates()) {
            addAggregate(handle, one.code, batch.columnOf(one.field), one.fraction);
        }
        setShare(
                handle,
                share.groupCount(),
                share.groups().getStartKeyGroup(),
                share.groups().getNumberOfKeyGroups(),
                share.memoryBytes());
    }

    private void bindResult(int index) {
        Column column = resultColumns[index];
        bind(handle, true, index, column.type.code, column.cells, column.validity, column.text);
    }

    private void bindChangedInputs() {
        for (int i = 0; i < batch.columns.length; i++) {
            Column column = batch.columns[i];
            if (column.hasChanged) {
                ByteBuffer validity = column.hasHadNull() ? column.validity : null;
                bind(handle, false, i, column.type.code, column.cells, validity, column.text);
                column.hasChanged = false;
            }
        }
    }

    /** Adds the next piece of a section to start from. */
    void addStored(int group, byte[] bytes, int length) {
        storedGroups.set(group);
        if (!addStored(handle, bytes, length)) {
            throw new OrielException("out of native memory for the state to restore");
        }
    }

    /** Key groups that were given no section start empty. */
    void start() throws IOException {
        int count = storedGroups.cardinality();
        if (count > 0 && count < share.groups().getNumberOfKeyGroups()) {
            addEmptySections();
        }
        check(start(handle));
    }

    /** The core wants one for every group, and a subtask that has finished stores none. */
    private void addEmptySections() throws IOException {
        try (NativeWindows<T, K> empty = new NativeWindows<>(definition, share, onResult)) {
            empty.start();
            empty.snapshot(
                    new Sections() {
                        private int group;
                        private boolean isMissing;

                        @Override
                        public void begin(int group, long length) {
                            this.group = group;
                            isMissing = !storedGroups.get(group);
                        }

                        @Override
                        public void write(byte[] bytes, int length) {
                            if (isMissing) {
                                addStored(group, bytes, length);
                            }
                        }
                    });
        }
    }

    /**
     * Empties the batch into the windows, and then gives them the watermark unless it is
     * Long.MIN_VALUE. Results go out before it returns.
     */
    void push(long watermarkMs) throws Exception {
        bindChangedInputs();
        int status = push(handle, batch.count(), watermarkMs);
        batch.clear();
        check(status);
    }

    /** How many rows of the last push were late. */
    int lateCount() {
        return (int) report.getLong(LATE_COUNT);
    }

    /** Where one of them stood in the batch. */
    int lateRow(int index) {
        return (int) report.getLong(LATE_ROWS + index * Long.BYTES);
    }

    long memoryBytes() {
        return report.getLong(MEMORY_BYTES);
    }

    long openWindows() {
        return report.getLong(OPEN_WINDOWS);
    }

    void snapshot(Sections sections) throws IOException {
        check(snapshot(handle, sections, new byte[PIECE_BYTES]));
    }

    @Override
    public void close() {
        if (handle != 0) {
            destroy(handle);
            handle = 0;
        }
    }

    private void check(int status) {
        if (status == OK) {
            return;
        }
        String message = new String(message(handle), StandardCharsets.UTF_8);
        throw new OrielException(
                switch (status) {
                    case NO_MEMORY ->
                            message
                                    + ". The windows live in Flink's managed memory: raise"
                                    + " taskmanager.memory.managed.size, or the parallelism";
                    case WRONG_SNAPSHOT -> "cannot restore the windows: " + message;
                    default -> message;
                });
    }

    /** The core calls this once it has filled the columns of results. */
    private void takeResults(int count) throws Exception {
        for (int row = 0; row < count; row++) {
            result.moveTo(row);
            onResult.accept(result);
        }
    }

    /** The core calls this before it fills one with more text than fits. */
    private void reserveText(int column, int bytes) {
        resultColumns[column].reserveText(bytes);
        bindResult(column);
    }

    /** Returns 0 without memory. Mistakes in the next three are reported by start. */
    private static native long create(
            int[] inputTypes, int keyCount, int resultCount, ByteBuffer report);

    private static native void setWindows(
            long handle, int kind, long sizeMs, long slideMs, long offsetMs, long latenessMs);

    private static native void addAggregate(long handle, int code, int column, double fraction);

    private static native void setShare(
            long handle, int groupCount, int firstGroup, int ownedCount, long memoryBytes);

    /** The core keeps the buffers' addresses, and this object keeps them alive. */
    private static native void bind(
            long handle,
            boolean isResult,
            int index,
            int type,
            ByteBuffer cells,
            ByteBuffer validity,
            ByteBuffer text);

    private static native boolean addStored(long handle, byte[] bytes, int length);

    private static native int start(long handle);

    private native int push(long handle, int rowCount, long watermarkMs) throws Exception;

    private static native int snapshot(long handle, Sections sections, byte[] scratch)
            throws IOException;

    /** Of the last failure. */
    private static native byte[] message(long handle);

    private static native void destroy(long handle);
}
