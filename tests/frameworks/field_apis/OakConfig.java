package org.example.oak;

public final class OakConfig {
    public static boolean debug = true;
    public static boolean debuggable;
}
