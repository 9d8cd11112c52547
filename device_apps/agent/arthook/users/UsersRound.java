package arthook.users;

import arthook.Ballast;
import arthook.Bystanders;
import arthook.Context;
import arthook.Fault;
import arthook.GeneratedCode;
import arthook.Heap;
import arthook.Probe;
import arthook.RaceConductor;
import arthook.Unsupported;
import arthook.engine.Rival;
import arthook.engine.Round;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;

/** One run of a user's code, on a new thread. Its steps are as in users_code/workload.py. */
public final class UsersRound implements Round {
    private static final int MS_FOR_A_THREAD_TO_END = 200;

    private static volatile UsersRound current;

    private final UsersWorkload workload;
    private final Context context;
    private final String step;
    private final Ballast ballast;
    private final Object[] classHolder = new Object[1];
    private final ThreadGroup group = new ThreadGroup("main");
    private final Semaphore over = new Semaphore(0);
    private final Races races;
    private final UsersRivals rivals;
    private final CollectingThreads collectors;
    private volatile Throwable failure;

    UsersRound(UsersWorkload workload, String step) {
        this.workload = workload;
        this.step = step;
        context = workload.context;
        ballast = new Ballast(context.flag("ballast") ? context.number("ballast_slices") : 0);
        races = new Races(step);
        rivals = new UsersRivals(context, races);
        collectors = new CollectingThreads(group, context.number("stall_ms") / 2);
    }

    /** What the instrumenter puts before a {@code gc()} in the user's code. */
    public static void beforeGc() {
        if (!ThreadFollower.isOnTheTestsThread()) current.collectors.awaitRest();
    }

    /** What the instrumenter puts in place of {@code System.exit}. */
    public static void exit(int status) {
        if (status != 0) current.failure = Fault.wrongValue("it called System.exit(" + status + ")");
        current.over.release();
        while (true) LockSupport.park();
    }

    @Override
    public Rival rival(String name) throws Throwable {
        return rivals.named(name);
    }

    @Override
    public String run(Steps steps) throws Throwable {
        context.progress();
        current = this;
        HookObserver.forget();
        GeneratedCode.forgetMethods();
        Class<?> type = workload.load();
        classHolder[0] = type;
        RaceConductor.current = races.takenBy(steps);
        ThreadFollower follower = new ThreadFollower(step, context);
        if (follower.followsAny()) {
            Probe.follow(follower);
            steps.take(step, () -> await(type, follower));
            Probe.follow(null);
        } else {
            await(type, follower);
        }
        Throwable swallowed = HookObserver.takeSwallowed();
        if (!races.wasOnlySwapped() && (failure != null || swallowed != null)) throw swallowed != null ? swallowed : failure;
        if (workload.repeats()) requireRepeatable(type);
        reportParts(follower);
        // It finds a leaked guard or a stale root.
        dropBallast();
        Heap.collectOutsideCalls();
        return "";
    }

    private void runCode(Class<?> type, ThreadFollower follower) {
        Bystanders.disownThisThread();
        try {
            workload.code.run(type, () -> {
                races.begin();
                follower.begin();
            });
        } catch (Throwable thrown) {
            failure = thrown;
        }
        over.release();
    }

    private void await(Class<?> type, ThreadFollower follower) {
        Thread thread = new Thread(group, () -> runCode(type, follower), ThreadFollower.NAME);
        thread.setContextClassLoader(type.getClassLoader());
        thread.start();
        over.acquireUninterruptibly();
    }

    private void requireRepeatable(Class<?> type) throws InterruptedException {
        String lasting = HookObserver.hookedOutside(type.getClassLoader());
        if (lasting != null) throw new Unsupported("it hooks " + lasting + ", which is not loaded anew");
        // The first round may start the framework's threads.
        if (workload.isInFirstRound()) return;
        Thread[] left = new Thread[2 * group.activeCount()];
        group.enumerate(left);
        for (Thread thread : left) {
            if (thread == null || thread.getName().equals("arthook-rival")) continue;
            thread.join(MS_FOR_A_THREAD_TO_END);
            if (thread.isAlive()) throw new Unsupported("it leaves the thread " + thread.getName() + " running");
        }
    }

    private void reportParts(ThreadFollower follower) {
        context.evidence("races", races.count());
        context.evidence("hooked_classes", HookObserver.movableClasses());
        for (String entry : follower.entriesOfOtherThreads()) context.evidence("thread_entry", entry);
    }

    @Override
    public void checkFromAnotherThread() throws Throwable {
        rivals.checkVictim();
    }

    @Override
    public Throwable refusal() {
        return null;
    }

    @Override
    public void dropBallast() {
        ballast.dropSlice();
    }

    @Override
    public Object[] classHolder() {
        return classHolder;
    }

    @Override
    public void loadHookedClasses() {
        HookObserver.loadClasses();
    }

    @Override
    public boolean watchesBystanders() {
        return step.equals("test");
    }

    @Override
    public void noteAddresses() {
        collectors.isRivalCollecting = true;
        HookObserver.noteAddresses();
    }

    @Override
    public boolean haveAllMoved() {
        boolean haveMoved = HookObserver.haveAllMoved();
        collectors.isRivalCollecting = false;
        return haveMoved;
    }
}
