package oriel.flink;

import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/** The windows in Flink's raw keyed state. docs/snapshots.md has the format. */
final class StoredState {
    private static final int VERSION = 1;

    private StoredState() {}

    static void write(
            NativeWindows<?, ?> windows,
            KeyShape key,
            long watermarkMs,
            KeyedStateCheckpointOutputStream stream)
            throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        windows.snapshot(
                new NativeWindows.Sections() {
                    @Override
                    public void begin(int group, long length) throws IOException {
                        stream.startNewKeyGroup(group);
                        out.writeInt(VERSION);
                        out.writeUTF(key.description());
                        out.writeLong(watermarkMs);
                        out.writeLong(length);
                    }

                    @Override
                    public void write(byte[] bytes, int length) throws IOException {
                        out.write(bytes, 0, length);
                    }
                });
    }

    /** Returns the highest of the groups' watermarks, or Long.MIN_VALUE. */
    static long read(
            Iterable<KeyGroupStatePartitionStreamProvider> groups,
            KeyShape key,
            NativeWindows<?, ?> windows)
            throws IOException {
        long watermarkMs = Long.MIN_VALUE;
        byte[] piece = new byte[NativeWindows.PIECE_BYTES];
        for (KeyGroupStatePartitionStreamProvider group : groups) {
            DataInputStream in = new DataInputStream(group.getStream());
            checkHeading(in, key);
            watermarkMs = Math.max(watermarkMs, in.readLong());
            for (long left = in.readLong(); left > 0; left -= piece.length) {
                int length = (int) Math.min(left, piece.length);
                in.readFully(piece, 0, length);
                windows.addStored(group.getKeyGroupId(), piece, length);
            }
        }
        return watermarkMs;
    }

    private static void checkHeading(DataInputStream in, KeyShape key) throws IOException {
        if (in.readInt() != VERSION) {
            throw new OrielException(
                    "cannot restore the windows: their state is damaged, or was written by a newer"
                            + " oriel or by another operator");
        }
        String storedKey = in.readUTF();
        if (!storedKey.equals(key.description())) {
            throw new OrielException(
                    "cannot restore the windows: their key was %s, and is now %s"
                            .formatted(storedKey, key.description()));
        }
    }
}
