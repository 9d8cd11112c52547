package arthook.generated;

import java.lang.reflect.Member;

/** The way into a few generated classes, whose methods have numbers. */
public interface Family {
    Class<?> type(String name);

    Member member(int method) throws NoSuchMethodException;

    /** By an ordinary call. */
    Object call(int method, Object receiver, Object[] arguments);
}
