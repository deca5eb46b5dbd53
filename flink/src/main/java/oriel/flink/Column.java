package oriel.flink;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * One column of a batch, in direct buffers that Java and the core both use, laid out as in Arrow.
 *
 * <p>Text is big-endian UTF-16. Unlike UTF-8 that keeps every String apart, lone surrogates
 * included, and its bytes sort as compareTo does. Rows are put in rising order.
 */
final class Column {
    static final int ROWS = 1024;

    /** A batch ends early once a column has this much text. */
    static final int USUAL_TEXT_BYTES = 256 << 10;

    private static final int FIRST_TEXT_BYTES = 16 << 10;

    enum Type {
        LONG(1),
        DOUBLE(2),
        STRING(3);

        /** Its oriel_type. */
        final int code;

        Type(int code) {
            this.code = code;
        }
    }

    final Type type;

    /** Eight bytes a row. For text, an int for where each row starts, and one for the end. */
    final ByteBuffer cells = direct(ROWS * Long.BYTES);

    /** A clear bit is null. */
    final ByteBuffer validity = direct(ROWS / Byte.SIZE);

    ByteBuffer text;

    /** Whether the core must be told of this column again. */
    boolean hasChanged = true;

    private CharBuffer chars;
    private boolean hasHadNull;

    Column(Type type) {
        this.type = type;
        fillValidity();
        if (type == Type.STRING) {
            text = ByteBuffer.allocateDirect(FIRST_TEXT_BYTES);
            chars = text.asCharBuffer();
        }
    }

    static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    /** Until it has, the core need not look at its validity. */
    boolean hasHadNull() {
        return hasHadNull;
    }

    void clear() {
        if (hasHadNull) {
            fillValidity();
        }
    }

    private void fillValidity() {
        for (int at = 0; at < validity.capacity(); at += Long.BYTES) {
            validity.putLong(at, -1);
        }
    }

    void putLong(int row, long value) {
        cells.putLong(row * Long.BYTES, value);
    }

    void putDouble(int row, double value) {
        cells.putDouble(row * Double.BYTES, value);
    }

    void putString(int row, String value) {
        if (value == null) {
            putNull(row);
            return;
        }
        int start = textOffset(row);
        int end = Math.toIntExact(start + (long) Character.BYTES * value.length());
        reserveText(end);
        chars.position(start / Character.BYTES).put(value);
        cells.putInt((row + 1) * Integer.BYTES, end);
    }

    void putNull(int row) {
        hasChanged |= !hasHadNull;
        hasHadNull = true;
        int at = row / Byte.SIZE;
        validity.put(at, (byte) (validity.get(at) & ~(1 << row % Byte.SIZE)));
        if (type == Type.STRING) {
            cells.putInt((row + 1) * Integer.BYTES, textOffset(row));
        }
    }

    void reserveText(int bytes) {
        if (bytes > text.capacity()) {
            text =
                    ByteBuffer.allocateDirect(Math.max(bytes, 2 * text.capacity()))
                            .put(text)
                            .clear();
            chars = text.asCharBuffer();
            hasChanged = true;
        }
    }

    /** The bytes of text before the row. */
    int textOffset(int row) {
        return cells.getInt(row * Integer.BYTES);
    }

    boolean isNull(int row) {
        return (validity.get(row / Byte.SIZE) >> row % Byte.SIZE & 1) == 0;
    }

    long getLong(int row) {
        return cells.getLong(row * Long.BYTES);
    }

    double getDouble(int row) {
        return cells.getDouble(row * Double.BYTES);
    }

    String getString(int row) {
        int start = textOffset(row) / Character.BYTES;
        int end = textOffset(row + 1) / Character.BYTES;
        return isNull(row) ? null : chars.slice(start, end - start).toString();
    }
}
