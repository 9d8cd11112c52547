package arthook.junit;

import arthook.Fault;
import arthook.Unsupported;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.experimental.runners.Enclosed;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.OrderWith;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** A class as JUnit sees it. Its tests are known by their places, as a name can differ between processes. */
final class TestClass {
    final List<Description> tests;
    private final Runner runner;

    TestClass(Class<?> type) {
        runner = Request.aClass(type).getRunner();
        tests = new ArrayList<>(testsIn(runner.getDescription()));
    }

    static boolean hasDeclaredOrder(Description test) {
        Class<?> type = test.getTestClass();
        return type != null && (type.isAnnotationPresent(FixMethodOrder.class) || type.isAnnotationPresent(OrderWith.class));
    }

    static boolean holdsTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers()) || type.isAnonymousClass() || type.isLocalClass()) return false;
        RunWith outer = type.isMemberClass() ? type.getEnclosingClass().getAnnotation(RunWith.class) : null;
        if (outer != null && outer.value() == Enclosed.class) return false;
        if (type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type)) return true;
        for (Class<?> each = type; each != Object.class; each = each.getSuperclass()) {
            for (Method method : each.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) return true;
            }
        }
        return false;
    }

    static Set<Description> testsIn(Description description) {
        Set<Description> found = new LinkedHashSet<>();
        if (description.isTest()) found.add(description);
        for (Description child : description.getChildren()) found.addAll(testsIn(child));
        return found;
    }

    static Unsupported skipped(Failure assumption) {
        return new Unsupported("an assumption does not hold: " + assumption.getMessage());
    }

    /** The host joins places with {@code +}. */
    List<Description> at(String places) {
        List<Description> found = new ArrayList<>();
        for (String place : places.split("\\+")) {
            if (Integer.parseInt(place) >= tests.size()) throw Fault.inconclusive("the class has other tests in each process");
            found.add(tests.get(Integer.parseInt(place)));
        }
        return found;
    }

    void run(Collection<Description> chosen, RunListener listener) throws NoTestsRemainException {
        Set<Description> wanted = new LinkedHashSet<>(chosen);
        if (wanted.size() < tests.size()) new Only(wanted).apply(runner);
        JUnitCore core = new JUnitCore();
        core.addListener(listener);
        core.run(runner);
    }

    private static final class Only extends Filter {
        private final Set<Description> wanted;

        Only(Set<Description> wanted) {
            this.wanted = wanted;
        }

        @Override
        public boolean shouldRun(Description description) {
            for (Description test : testsIn(description)) {
                if (wanted.contains(test)) return true;
            }
            return false;
        }

        @Override
        public String describe() {
            return wanted.toString();
        }
    }
}
