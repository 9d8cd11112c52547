package org.example.fir;

public final class FirConfig {
    public static boolean debug = true;
    public static boolean debuggable;
}
