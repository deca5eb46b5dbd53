package oriel.flink;

import static org.apache.flink.util.Preconditions.checkArgument;

import org.apache.flink.streaming.api.windowing.assigners.DynamicEventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.EventTimeSessionWindows;
import org.apache.flink.streaming.api.windowing.assigners.SessionWindowTimeGapExtractor;
import org.apache.flink.streaming.api.windowing.assigners.SlidingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.assigners.WindowAssigner;
import org.apache.flink.streaming.api.windowing.assigners.WindowStagger;

import java.io.Serializable;

/** What one of Flink's assigners was made with. For sessions, the size is the gap. */
record WindowShape<T>(
        Kind kind,
        long sizeMs,
        long slideMs,
        long offsetMs,
        SessionWindowTimeGapExtractor<? super T> gaps,
        String description)
        implements Serializable {

    /** In the order of binding.c. */
    enum Kind {
        TUMBLING,
        SLIDING,
        SESSIONS,
        DYNAMIC_SESSIONS
    }

    /** A subclass may assign other windows, so only the classes themselves pass. */
    static <T> WindowShape<T> of(WindowAssigner<? super T, ?> assigner) {
        Class<?> type = assigner.getClass();
        String name = assigner.toString();
        if (type == TumblingEventTimeWindows.class) {
            checkArgument(
                    member(assigner, "windowStagger") == WindowStagger.ALIGNED,
                    "oriel: staggered windows are not supported; leave out the WindowStagger");
            long size = member(assigner, "size");
            long offset = member(assigner, "globalOffset");
            return new WindowShape<>(Kind.TUMBLING, size, size, offset, null, name);
        }
        if (type == SlidingEventTimeWindows.class) {
            long size = member(assigner, "size");
            long slide = member(assigner, "slide");
            long offset = member(assigner, "offset");
            return new WindowShape<>(Kind.SLIDING, size, slide, offset, null, name);
        }
        if (type == EventTimeSessionWindows.class) {
            long gap = member(assigner, "sessionTimeout");
            return new WindowShape<>(Kind.SESSIONS, gap, 0, 0, null, name);
        }
        checkArgument(
                type == DynamicEventTimeSessionWindows.class,
                "oriel: the windows are Flink's tumbling, sliding or session windows in event time,"
                        + " and not %s",
                type.getName());
        SessionWindowTimeGapExtractor<T> gaps = member(assigner, "sessionWindowTimeGapExtractor");
        return new WindowShape<>(Kind.DYNAMIC_SESSIONS, 0, 0, 0, gaps, name);
    }

    /** Flink has no getters for most of them. */
    @SuppressWarnings("unchecked")
    private static <V> V member(Object assigner, String name) {
        try {
            java.lang.reflect.Field member = assigner.getClass().getDeclaredField(name);
            member.setAccessible(true);
            return (V) member.get(assigner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "oriel: cannot read " + assigner + "; this jar is made for Flink 2.2", e);
        }
    }
}
