/** usage: Native LIBRARY. Runs the checks in it. */
public class Native {
    static native void run();

    static long twice(long[] numbers, String name) {
        return 2;
    }

    public static void main(String[] words) {
        System.loadLibrary(words[0]);
        run();
    }
}
