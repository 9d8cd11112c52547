package arthook.engine;

/** Code that may throw anything, as a build's may. */
public interface Task {
    void run() throws Throwable;
}
