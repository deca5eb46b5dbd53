package oriel.flink;

/** A failure of the native operator, such as a full memory or a savepoint of other windows. */
public final class OrielException extends RuntimeException {
    private static final long serialVersionUID = 1;

    OrielException(String message) {
        super("oriel: " + message);
    }
}
