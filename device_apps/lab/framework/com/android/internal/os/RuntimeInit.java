package com.android.internal.os;

import android.system.ErrnoException;
import android.system.Os;
import android.system.OsConstants;
import android.util.Log;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/** Calls a class's main, and ends the process on an uncaught exception as Android does. */
public final class RuntimeInit {
    private static final int CRASH_BUFFER = 4;

    private RuntimeInit() {}

    public static void main(String[] words) {
        System.load("/system/lib64/libandroid_runtime.so");
        Thread.setDefaultUncaughtExceptionHandler(RuntimeInit::die);
        try {
            Method main = Class.forName(words[0], true, ClassLoader.getSystemClassLoader())
                    .getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) Arrays.copyOfRange(words, 1, words.length));
        } catch (Throwable thrown) {
            Thread thread = Thread.currentThread();
            boolean wrapped = thrown instanceof InvocationTargetException;
            thread.getUncaughtExceptionHandler().uncaughtException(thread, wrapped ? thrown.getCause() : thrown);
        }
    }

    private static void die(Thread thread, Throwable thrown) {
        String heading = "FATAL EXCEPTION: " + thread.getName() + "\nPID: " + Os.getpid() + "\n";
        Log.println_native(CRASH_BUFFER, Log.ERROR, "AndroidRuntime", heading + Log.getStackTraceString(thrown));
        try {
            Os.kill(Os.getpid(), OsConstants.SIGKILL);
        } catch (ErrnoException error) {
            Runtime.getRuntime().halt(10);
        }
    }
}
