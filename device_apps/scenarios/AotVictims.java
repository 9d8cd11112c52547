package arthook.scenarios;

/** What dex2oat compiles for {@link AotCode}. It needs nothing but the core library. */
public final class AotVictims {
    public static int plain(int x) { return x * 31 + 1; }
    public static int callPlain(int x) { return plain(x) + 1; }

    public int onInstance(int x) { return x * 37 + 1; }
    public static int callOnInstance(int x) { return new AotVictims().onInstance(x) + 1; }

    // dex2oat keeps one copy of identical code, so each pair has one entry point.
    public static int twinA(int x) { return x * 41 + 1; }
    public static int twinB(int x) { return x * 41 + 1; }
    public static int pairA(int x) { return x * 43 + 1; }
    public static int pairB(int x) { return x * 43 + 1; }
}
