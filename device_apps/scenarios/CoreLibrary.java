package arthook.scenarios;

import arthook.Heap;
import arthook.Recorder;
import java.util.BitSet;
import java.util.Stack;
import java.util.StringTokenizer;

/** Methods of the boot class path, which is compiled into the boot image where there is one. */
public final class CoreLibrary extends Cases {
    @Override
    void cases() {
        add("static", () -> {
            Recorder recorder = expectHooked(
                    Long.class.getMethod("toOctalString", long.class), () -> Long.toOctalString(64), "100");
            Heap.collectOutsideCalls();
            Recorder.expect("the result after a GC", Long.toOctalString(8), "10");
            recorder.expectCalls(3, 3);
        });
        add("instance", () -> {
            BitSet bits = BitSet.valueOf(new long[] {7});
            expectHooked(BitSet.class.getMethod("cardinality"), bits::cardinality, 3);
        });
        add("constructor", () -> expectHooked(StringTokenizer.class.getConstructor(String.class, String.class),
                () -> new StringTokenizer("a;b", ";").countTokens(), 2));
        add("synchronized", () -> {
            Stack<String> stack = new Stack<>();
            stack.push("only");
            expectHooked(Stack.class.getMethod("search", Object.class), () -> stack.search("only"), 1);
        });
        add("a method of String", () -> expectHooked(
                String.class.getMethod("offsetByCodePoints", int.class, int.class), () -> "abc".offsetByCodePoints(0, 2), 2));
    }
}
