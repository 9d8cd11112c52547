package arthook;

/**
 * Live bytes below a victim's class, to be dropped a slice at a time.
 *
 * <p>Mark-compact slides an object down only by the garbage below it. A slice outweighs all that
 * lives above it, so the class's old address ends up past the end of the heap and a stale pointer
 * fails at once, where a small slide would leave it pointing at some other object.
 */
public final class Ballast {
    private static final int SLICE_BYTES = 1024 * 1024;
    /** From 12 KB an array of bytes goes to the large-object space, which never moves. */
    private static final int BYTES_IN_A_PIECE = 8 * 1024;
    /** One of references never does, so it can be longer, and then few of its pages are touched. */
    private static final int REFERENCES_IN_A_PIECE = 15 * 1024;

    private final Object[] pieces;
    private final int piecesPerSlice;
    private int dropped;

    public Ballast(int slices) {
        // A GC has to read the references in each slice that is left, and a single one leaves none.
        boolean ofReferences = slices == 1;
        int pieceBytes = ofReferences ? 4 * REFERENCES_IN_A_PIECE : BYTES_IN_A_PIECE;
        piecesPerSlice = (SLICE_BYTES + pieceBytes - 1) / pieceBytes;
        pieces = new Object[slices * piecesPerSlice];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = ofReferences ? new Object[REFERENCES_IN_A_PIECE] : new byte[BYTES_IN_A_PIECE];
        }
    }

    boolean isEmpty() {
        return dropped == pieces.length;
    }

    public synchronized void dropSlice() {
        int end = Math.min(dropped + piecesPerSlice, pieces.length);
        while (dropped < end) pieces[dropped++] = null;
    }
}
