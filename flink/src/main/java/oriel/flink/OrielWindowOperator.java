package oriel.flink;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichFunction;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.memory.MemoryReservationException;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractUdfStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gathers records into a batch, and pushes it into the core before anything can overtake it: a
 * watermark, idleness, a barrier or the end of the input. So a batch lies under one watermark, and
 * is empty in a snapshot.
 */
final class OrielWindowOperator<T, K, R>
        extends AbstractUdfStreamOperator<R, MapFunction<WindowResult<K>, R>>
        implements OneInputStreamOperator<T, R> {
    private static final long serialVersionUID = 1;

    /** How long a late record, or the firing that it causes, may wait for its batch to fill. */
    private static final long LONGEST_WAIT_MS = 10;

    /** A batch job has no watermark until its end, so all its windows would be open at once. */
    static final String NOT_STREAMING = "the operator needs execution.runtime-mode STREAMING";

    private static final long NO_WATERMARK = Long.MIN_VALUE;

    private final Definition<T> definition;
    private final KeySelector<T, K> keySelector;
    private final OutputTag<T> lateTag;

    private transient NativeWindows.Share share;
    private transient NativeWindows<T, K> windows;
    private transient StreamRecord<R> resultRecord;
    private transient boolean isTimerSet;

    /** No record after this can be late. It may come from a key group that was restored. */
    private transient long highestWatermarkMs;

    /** By their rows, the records of the batch that may turn out late. */
    private transient List<StreamRecord<T>> maybeLate;

    /** Copies those, if the job reuses objects. */
    private transient TypeSerializer<T> copier;

    private transient Counter droppedRecords;
    private transient Counter batches;
    private transient volatile long memoryBytes;
    private transient volatile long openWindows;

    OrielWindowOperator(
            Definition<T> definition,
            KeySelector<T, K> keySelector,
            MapFunction<WindowResult<K>, R> result,
            OutputTag<T> lateTag) {
        super(result);
        this.definition = definition;
        this.keySelector = keySelector;
        this.lateTag = lateTag;
    }

    // ---- Starting and closing ----

    @Override
    protected boolean isUsingCustomRawKeyedState() {
        return true;
    }

    /** Spares Flink finding the key and its group a second time for each record. */
    @Override
    public boolean hasKeyContext1() {
        return false;
    }

    @Override
    public void initializeState(StateInitializationContext context) throws Exception {
        super.initializeState(context);
        // There are no keyed timers, and under RocksDB those on the heap would claim the raw state.
        timeServiceManager = null;
        if (environment().getJobType() != JobType.STREAMING) {
            throw new OrielException(NOT_STREAMING);
        }
        if (context.isRestored()) {
            refuseFlinksWindows();
        }
        NativeLibrary.load(Path.of(environment().getTaskManagerInfo().getTmpDirectories()[0]));
        share = claimShare();
        windows = new NativeWindows<>(definition, share, this::emit);
        highestWatermarkMs =
                StoredState.read(context.getRawKeyedStateInputs(), definition.key(), windows);
        windows.start();
    }

    /** Flink would hand them over under the same uid, and they would never fire. */
    private void refuseFlinksWindows() {
        try (Stream<?> open = getKeyedStateBackend().getKeysAndNamespaces("window-contents")) {
            if (open.findAny().isPresent()) {
                throw new OrielException(
                        "the savepoint has open windows of Flink's own operator, which cannot be"
                                + " taken over; stop that job with --drain, or replay its input");
            }
        }
    }

    private Environment environment() {
        return getContainingTask().getEnvironment();
    }

    private NativeWindows.Share claimShare() throws MemoryReservationException {
        Environment task = environment();
        double fraction =
                config.getManagedMemoryFractionOperatorUseCaseOfSlot(
                        ManagedMemoryUseCase.OPERATOR,
                        task.getJobConfiguration(),
                        task.getTaskManagerInfo().getConfiguration(),
                        getUserCodeClassloader());
        long bytes = task.getMemoryManager().computeMemorySize(fraction);
        if (bytes == 0) {
            throw new OrielException(
                    "the windows live in Flink's managed memory, and this slot has none; set"
                            + " taskmanager.memory.managed.size");
        }
        task.getMemoryManager().reserveMemory(this, bytes);
        int groupCount = task.getTaskInfo().getMaxNumberOfParallelSubtasks();
        return new NativeWindows.Share(
                groupCount,
                KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        groupCount,
                        task.getTaskInfo().getNumberOfParallelSubtasks(),
                        task.getTaskInfo().getIndexOfThisSubtask()),
                bytes);
    }

    @Override
    public void open() throws Exception {
        super.open();
        resultRecord = new StreamRecord<>(null);
        maybeLate = new ArrayList<>(Collections.nCopies(Column.ROWS, null));
        if (getExecutionConfig().isObjectReuseEnabled()) {
            copier = config.getTypeSerializerIn(0, getUserCodeClassloader());
        }
        droppedRecords = metrics.counter("numLateRecordsDropped");
        MetricGroup own = metrics.addGroup("oriel");
        batches = own.counter("batches");
        own.gauge("memoryBytes", () -> memoryBytes);
        own.gauge("memoryLimitBytes", share::memoryBytes);
        own.gauge("openWindows", () -> openWindows);
        updateGauges();
    }

    private void updateGauges() {
        memoryBytes = windows.memoryBytes();
        openWindows = windows.openWindows();
    }

    @Override
    public void close() throws Exception {
        if (windows != null) {
            windows.close();
        }
        environment().getMemoryManager().releaseAllMemory(this);
        super.close();
    }

    // ---- Records ----

    @Override
    public void processElement(StreamRecord<T> record) throws Exception {
        T value = record.getValue();
        long timeMs = record.getTimestamp();
        if (timeMs == Long.MIN_VALUE) {
            throw new OrielException(
                    "a record has no timestamp; give the stream a WatermarkStrategy with a"
                            + " timestamp assigner");
        }
        Batch<T> batch = windows.batch;
        if (lateTag != null && timeMs <= highestWatermarkMs) {
            maybeLate.set(batch.count(), record.copy(copier == null ? value : copier.copy(value)));
        }
        K key = keySelector.getKey(value);
        batch.add(value, timeMs, key, groupOf(key));
        if (batch.isFull()) {
            flush();
        } else if (!isTimerSet) {
            isTimerSet = true;
            processingTimeService.registerTimer(
                    processingTimeService.getCurrentProcessingTime() + LONGEST_WAIT_MS,
                    nowMs -> {
                        isTimerSet = false;
                        flush();
                    });
        }
    }

    private int groupOf(K key) {
        int group = KeyGroupRangeAssignment.assignToKeyGroup(key, share.groupCount());
        if (!share.groups().contains(group)) {
            throw new OrielException(
                    "a record came to a subtask that does not own its key; the key selector must"
                            + " give the same key each time, and the stream be partitioned by it");
        }
        return group;
    }

    private void flush() throws Exception {
        if (windows.batch.count() > 0) {
            push(NO_WATERMARK);
        }
    }

    private void push(long watermarkMs) throws Exception {
        int count = windows.batch.count();
        windows.push(watermarkMs);
        if (lateTag == null) {
            droppedRecords.inc(windows.lateCount());
        } else {
            for (int i = 0; i < windows.lateCount(); i++) {
                output.collect(lateTag, maybeLate.get(windows.lateRow(i)));
            }
            Collections.fill(maybeLate.subList(0, count), null);
        }
        batches.inc();
        updateGauges();
    }

    private void emit(WindowResult<K> result) throws Exception {
        if (userFunction instanceof RichFunction) {
            setCurrentKey(result.key());
        }
        output.collect(resultRecord.replace(userFunction.map(result), result.end() - 1));
    }

    // ---- What must not overtake them ----

    @Override
    public void processWatermark(Watermark mark) throws Exception {
        push(mark.getTimestamp());
        highestWatermarkMs = Math.max(highestWatermarkMs, mark.getTimestamp());
        super.processWatermark(mark);
    }

    @Override
    public void processWatermarkStatus(WatermarkStatus status) throws Exception {
        flush();
        super.processWatermarkStatus(status);
    }

    @Override
    public void finish() throws Exception {
        flush();
        super.finish();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        flush();
    }

    @Override
    public void snapshotState(StateSnapshotContext context) throws Exception {
        super.snapshotState(context);
        // A drained job has no windows left, and its watermark would make every later record late.
        if (highestWatermarkMs < Long.MAX_VALUE) {
            StoredState.write(
                    windows,
                    definition.key(),
                    highestWatermarkMs,
                    context.getRawKeyedOperatorStateOutput());
        }
    }
}
