package arthook;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Every other thread's stack, with those first that are likeliest to be why nothing moves. */
final class StuckThreads {
    private static final Pattern PLATFORM =
            Pattern.compile("(java|jdk|sun|android|dalvik|libcore|com\\.android\\.internal)\\..*");
    private static final Pattern AGENT = Pattern.compile("arthook\\.(?!sample\\.|victims\\.).*");
    /** Linux keeps this much of a thread's name. */
    private static final int NAME_LENGTH = 15;

    private final List<Stack> stacks = new ArrayList<>();

    StuckThreads() {
        for (Map.Entry<Thread, StackTraceElement[]> each : Thread.getAllStackTraces().entrySet()) {
            if (each.getKey() != Thread.currentThread()) stacks.add(new Stack(each.getKey(), each.getValue()));
        }
        Collections.sort(stacks);
    }

    /** Linux's id of the first. Threads whose names it cuts alike are told apart by their age. */
    int firstTid() {
        Stack first = stacks.get(0);
        int older = 0;
        for (Stack each : stacks) {
            if (each.shortName.equals(first.shortName) && each.id < first.id) older++;
        }
        List<Integer> tids = tidsNamed(first.shortName);
        return older < tids.size() ? tids.get(older) : Signals.PID;
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (Stack each : stacks) {
            text.append('"').append(each.name).append("\" ").append(each.state);
            for (StackTraceElement frame : each.frames) text.append("\n\tat ").append(frame);
            text.append('\n');
        }
        return text.toString();
    }

    private static List<Integer> tidsNamed(String name) {
        List<Integer> tids = new ArrayList<>();
        File[] tasks = new File("/proc/self/task").listFiles();
        for (File task : tasks == null ? new File[0] : tasks) {
            try (BufferedReader comm = new BufferedReader(new FileReader(new File(task, "comm")))) {
                if (name.equals(comm.readLine())) tids.add(Integer.valueOf(task.getName()));
            } catch (IOException hasEnded) {
                // Then it is not stuck.
            }
        }
        Collections.sort(tids);
        return tids;
    }

    private static final class Stack implements Comparable<Stack> {
        final String name;
        final String shortName;
        final long id;
        final Thread.State state;
        final StackTraceElement[] frames;
        private final int rank;

        @SuppressWarnings("deprecation")
        Stack(Thread thread, StackTraceElement[] frames) {
            name = thread.getName();
            // Of a name with a dot, such as the one that runs the agent in an app, ART gives Linux the end.
            int start = name.contains(".") && !name.contains("@") ? Math.max(0, name.length() - NAME_LENGTH) : 0;
            shortName = name.substring(start, Math.min(name.length(), start + NAME_LENGTH));
            id = thread.getId();
            state = thread.getState();
            this.frames = frames;
            rank = rank();
        }

        /** Inside a call to the build; then busy or blocked elsewhere; then waiting; then idle. */
        private int rank() {
            String innermost = null;
            boolean calledByAgent = false;
            for (StackTraceElement frame : frames) {
                String type = frame.getClassName();
                if (innermost == null && !PLATFORM.matcher(type).matches()) innermost = type;
                calledByAgent |= AGENT.matcher(type).matches();
            }
            if (innermost == null) return 4;
            if (calledByAgent && !AGENT.matcher(innermost).matches()) return state == Thread.State.RUNNABLE ? 0 : 1;
            return state == Thread.State.RUNNABLE || state == Thread.State.BLOCKED ? 2 : 3;
        }

        @Override
        public int compareTo(Stack other) {
            return rank != other.rank ? rank - other.rank : Long.compare(id, other.id);
        }
    }
}
