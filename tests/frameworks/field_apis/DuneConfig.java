package org.example.dune;

public final class DuneConfig {
    public static volatile boolean DEBUG = true;
}
