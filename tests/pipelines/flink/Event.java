import java.io.Serializable;

/** What the sources give. */
public record Event(long time, String user, long item, long amount)
        implements Amount, Serializable {
    @Override
    public String toString() {
        return Recorder.cells(time, user, item, amount);
    }
}
