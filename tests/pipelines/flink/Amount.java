/** A row that a window can add up. */
public interface Amount {
    long amount();
}
