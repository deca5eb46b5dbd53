import java.util.SplittableRandom;

/** A record of the test jobs, which its seed and index determine. */
public final class Event {
    private static final String[] ODD_NAMES = {
        "", "\0", "a\0b", "?", "\ud800", "\ud801", "\ud83d\ude00", "\uffff", "Zürich", "<b>\t"
    };
    private static final long[] ODD_IDS = {Long.MIN_VALUE, Long.MAX_VALUE, -1, 1L << 32};

    public long index;
    public long time;

    /** To emit after this record, so that which are late never depends on the clock. */
    public long watermark;

    public long id;
    public String name;
    public Long price;
    public double weight;
    public String note;

    static Event of(long seed, long index) {
        SplittableRandom dice = new SplittableRandom(seed * 1_000_003 + index);
        Event event = new Event();
        // It starts before 1970, and pauses now and then.
        long now = -20_000 + 5 * index + 3000 * (index / 2500);
        event.index = index;
        event.time = now - dice.nextInt(dice.nextInt(20) == 0 ? 3000 : 150);
        // Some stretches have no watermark, so that batches fill.
        boolean hasWatermark = index / 3000 % 3 != 1 && dice.nextInt(40) == 0;
        event.watermark = hasWatermark ? now - 100 : Long.MIN_VALUE;
        event.id = dice.nextInt(30) == 0 ? ODD_IDS[dice.nextInt(4)] : dice.nextInt(-20, 20);
        event.name = name(dice, index);
        event.price = dice.nextInt(5) == 0 ? null : dice.nextLong(-1000, 1_000_000);
        event.weight = dice.nextInt(-800, 800) / 8.0;
        event.note = dice.nextInt(4) == 0 ? null : name(dice, index + 1);
        return event;
    }

    private static String name(SplittableRandom dice, long index) {
        if (index % 4000 == 1234) {
            return "long".repeat(40_000);
        }
        int choice = dice.nextInt(40);
        return choice < ODD_NAMES.length ? ODD_NAMES[choice] : "n".repeat(choice % 12) + choice;
    }
}
