package arthook;

/** The framework or the device cannot do this, so the case is skipped with the message as reason. */
public final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unsupported(String reason) {
        super(reason);
    }
}
