package arthook.junit;

import android.os.Build;
import android.util.Log;
import androidx.test.filters.SdkSuppress;
import arthook.Context;
import arthook.Event;
import arthook.Fault;
import arthook.Unsupported;
import arthook.users.HookObserver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Reports each test of a class as a case, whose name is its place. A place can be reported again, with a failure. */
final class PlainListener extends RunListener {
    private static int cases;

    private final Context context;
    private final TestClass testClass;
    private final Set<Description> left = new LinkedHashSet<>();
    private Description last;
    private boolean isInTest;
    private Throwable problem;
    private Object hooksBefore;
    private long startNs;

    PlainListener(Context context, TestClass testClass) {
        this.context = context;
        this.testClass = testClass;
        for (Description test : testClass.tests) list(test);
    }

    void run(List<Description> wanted) throws NoTestsRemainException {
        left.addAll(wanted);
        for (Description test : wanted) {
            if (isSuppressed(test)) report(test, new Unsupported("@SdkSuppress leaves out API " + Build.VERSION.SDK_INT));
        }
        if (left.isEmpty()) return;
        Object hooksBeforeClass = HookObserver.now();
        testClass.run(left, this);
        Throwable swallowed = HookObserver.takeSwallowed();
        if (last == null) return;
        if (swallowed != null) report(last, swallowed);
        nameIdleHooks(hooksBeforeClass);
    }

    /** So that a crash in its {@code @BeforeClass} is put down to its own tests. */
    @Override
    public void testSuiteStarted(Description suite) {
        int[] places = new int[TestClass.testsIn(suite).size()];
        int at = 0;
        for (Description test : TestClass.testsIn(suite)) places[at++] = testClass.tests.indexOf(test);
        new Event("suite").with("places", places).send();
    }

    @Override
    public void testStarted(Description test) {
        // A runner may make up tests as it goes.
        if (!testClass.tests.contains(test)) {
            testClass.tests.add(test);
            list(test);
        }
        left.remove(last = test);
        isInTest = true;
        problem = null;
        hooksBefore = HookObserver.now();
        context.progress();
        // So that the host knows whose lines follow. As in agent/process_log.py.
        Log.i("arthook", "case " + cases++ + " begins");
        new Event("case").with("name", testClass.tests.indexOf(test)).send();
        startNs = System.nanoTime();
    }

    @Override
    public void testFinished(Description test) {
        long ms = (System.nanoTime() - startNs) / 1_000_000;
        isInTest = false;
        // It is the likelier cause of a failed assertion.
        Throwable swallowed = HookObserver.takeSwallowed();
        if (swallowed != null) problem = swallowed;
        (problem == null ? new Event("case-end").with("outcome", "passed") : Fault.describe("case-end", problem)).with("ms", ms).send();
        nameIdleHooks(hooksBefore);
    }

    @Override
    public void testFailure(Failure failure) {
        fail(failure.getDescription(), Fault.thrownBy("", failure.getException()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        fail(failure.getDescription(), TestClass.skipped(failure));
    }

    @Override
    public void testIgnored(Description test) {
        Ignore ignore = test.getAnnotation(Ignore.class);
        fail(test, new Unsupported(ignore == null || ignore.value().isEmpty() ? "@Ignore" : "@Ignore: " + ignore.value()));
    }

    /** Trouble around a class's tests goes to those that it kept from running, or else to the last. */
    private void fail(Description where, Throwable thrown) {
        if (isInTest) {
            if (problem == null || problem instanceof Unsupported) problem = thrown;
            return;
        }
        List<Description> kept = new ArrayList<>(TestClass.testsIn(where));
        kept.retainAll(left);
        if (kept.isEmpty()) kept = last == null ? new ArrayList<>(left) : Collections.singletonList(last);
        for (Description test : kept) report(test, thrown);
    }

    private void report(Description test, Throwable thrown) {
        testStarted(test);
        problem = thrown;
        testFinished(test);
    }

    private void list(Description test) {
        String name = test.getClassName() + (test.getMethodName() == null ? "" : "#" + test.getMethodName());
        // A parameter's identity hash would give the test a new name in every run.
        name = name.replaceAll("@[0-9a-f]{5,8}\\b", "@" + testClass.tests.indexOf(test));
        new Event("test").with("name", name).with("has_declared_order", TestClass.hasDeclaredOrder(test)).send();
    }

    private static void nameIdleHooks(Object since) {
        for (String method : HookObserver.neverRanSince(since)) new Event("idle-hook").with("method", method).send();
    }

    private static boolean isSuppressed(Description test) {
        SdkSuppress range = test.getAnnotation(SdkSuppress.class);
        if (range == null && test.getTestClass() != null) range = test.getTestClass().getAnnotation(SdkSuppress.class);
        return range != null && (Build.VERSION.SDK_INT < range.minSdkVersion() || Build.VERSION.SDK_INT > range.maxSdkVersion());
    }
}
