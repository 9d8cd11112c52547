package arthook;

import java.util.Arrays;
import java.util.Objects;

/** A callback that notes what it sees and changes nothing, for one calling thread. */
public final class Recorder implements Callback {
    public Object receiver;
    public Object[] arguments;
    public Object result;
    private int entered;
    private int returned;

    @Override
    public void before(Object receiver, Object[] arguments) {
        this.receiver = receiver;
        this.arguments = arguments == null ? new Object[0] : arguments.clone();
        entered++;
    }

    @Override
    public Object after(Object result) {
        this.result = result;
        returned++;
        return result;
    }

    /** How many calls must have begun, and how many of them returned. */
    public void expectCalls(int begun, int ended) {
        if (entered < begun || returned < ended) {
            throw Fault.hookMissed("of " + begun + " calls, the callback saw " + entered + " begin and " + returned + " end");
        }
        if (entered != begun || returned != ended) {
            throw Fault.wrongValue("the callback ran " + entered + " and " + returned + " times, not " + begun + " and " + ended);
        }
    }

    public static void expect(String what, Object actual, Object expected) {
        if (!Objects.deepEquals(actual, expected)) {
            throw Fault.wrongValue(what + ": " + difference(actual, expected));
        }
    }

    private static String difference(Object actual, Object expected) {
        if (!(actual instanceof Object[] && expected instanceof Object[]) || ((Object[]) actual).length != ((Object[]) expected).length) {
            return shown(actual) + ", not " + shown(expected);
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < ((Object[]) actual).length; i++) {
            Object got = ((Object[]) actual)[i];
            Object sent = ((Object[]) expected)[i];
            if (Objects.deepEquals(got, sent)) continue;
            text.append(text.length() == 0 ? "number " : "; number ").append(i + 1).append(" is " + shown(got) + ", not " + shown(sent));
        }
        return text.toString();
    }

    private static String shown(Object value) {
        return value instanceof Object[] ? Arrays.toString((Object[]) value) : String.valueOf(value);
    }
}
