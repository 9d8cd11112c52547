package arthook.scenarios;

import java.util.Comparator;

/** Classes that inherit default methods of the platform's, as d8 would turn those of our own interfaces into others. */
final class DefaultMethods {
    private DefaultMethods() {}

    public static final class Early implements Comparator<String> {
        @Override public int compare(String first, String second) { return 1; }
    }

    /** Named only in a string, so that it is loaded after the hook. */
    public static final class Late implements Comparator<String> {
        @Override public int compare(String first, String second) { return 2; }
    }
}
