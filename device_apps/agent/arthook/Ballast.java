package arthook;

/**
 * Live bytes below a victim's class, to be dropped a slice at a time.
 *
 * <p>Mark-compact slides an object down only by the garbage below it. A slice outweighs all that
 * lives above it, so the class's old address ends up past the end of the heap and a stale pointer
 * fails at once, where a small slide would leave it pointing at some other object.
 */
final class Ballast {
    /** From 12 KB an array goes to the large-object space, which never moves. */
    private static final int PIECE_BYTES = 8 * 1024;
    private static final int PIECES_PER_SLICE = 128;

    private final byte[][] pieces;
    private int dropped;

    Ballast(int slices) {
        pieces = new byte[slices * PIECES_PER_SLICE][];
        for (int i = 0; i < pieces.length; i++) pieces[i] = new byte[PIECE_BYTES];
    }

    boolean isEmpty() {
        return dropped == pieces.length;
    }

    void dropSlice() {
        int end = Math.min(dropped + PIECES_PER_SLICE, pieces.length);
        while (dropped < end) pieces[dropped++] = null;
    }
}
