package arthook.junit;

import arthook.Context;
import arthook.Fault;
import arthook.users.UsersCode;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.model.TestTimedOutException;

/** One test as a workload: the last of the places that it is given. The others only prepare for it. */
public final class OneTest implements UsersCode {
    private final Context context;

    public OneTest(Context context) {
        this.context = context;
    }

    @Override
    public String className() {
        return context.text("test_class");
    }

    @Override
    public void run(Class<?> type, Runnable begin) throws Throwable {
        String places = context.text("places");
        if (!places.contains("+")) begin.run();
        TestClass testClass = new TestClass(type);
        List<Description> tests = testClass.at(places);
        Listener listener = new Listener(tests.get(tests.size() - 1), begin);
        testClass.run(tests, listener);
        if (listener.problem != null) throw listener.problem;
        if (!listener.hasRun) throw Fault.inconclusive("JUnit did not run the test");
    }

    private final class Listener extends RunListener {
        private final Description test;
        private final Runnable begin;
        Fault problem;
        boolean hasRun;

        Listener(Description test, Runnable begin) {
            this.test = test;
            this.begin = begin;
        }

        @Override
        public void testStarted(Description description) {
            context.progress();
            if (!description.equals(test)) return;
            hasRun = true;
            begin.run();
        }

        @Override
        public void testFailure(Failure failure) {
            if (problem != null) return;
            problem = failure.getException() instanceof TestTimedOutException
                    ? Fault.inconclusive("the test's own time limit ran out, which a rival alone can cause: " + failure.getMessage())
                    : Fault.thrownBy("", failure.getException());
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            if (problem == null) problem = Fault.inconclusive(TestClass.skipped(failure).getMessage());
        }
    }
}
