package arthook;

import java.lang.reflect.Member;
import java.util.ArrayList;
import java.util.List;

/** Has the trap library follow a step into trampolines, and into the first instructions of hooked methods. */
public final class GeneratedCode {
    /** As in trap.h. */
    public static final int FIRST_ID = 1 << 30;
    /** The ints of a {@code struct Seen} in generated.c. */
    private static final int SITE = 0, METHOD = 2, NUMBER_IN_RUN = 3, IS_IN_METHOD = 4, CODE_BYTES = 5, CODE = 6, RECORD = 10;

    /** Their names alone, as a user's test may check for a leak. */
    private static final List<String> METHODS = new ArrayList<>();
    private static boolean isWanted;
    private static volatile boolean hasChanged;

    private GeneratedCode() {}

    public static void start(Context context) {
        isWanted = context.flag("generated") && Trap.isLoaded();
        if (context.has("own_trampoline")) Trap.putTrampolineBeforeVictim();
    }

    public static boolean isWanted() {
        return isWanted;
    }

    public static synchronized void forgetMethods() {
        if (!isWanted) return;
        METHODS.clear();
        Trap.forgetMethods();
    }

    /** Call it before the method is hooked. A step under way is not followed while the framework writes its code. */
    public static synchronized void addMethod(Member method) {
        if (!isWanted || !EntryPoints.canBeRead()) return;
        Trap.followMethod(METHODS.size(), EntryPoints.artMethodOf(method), EntryPoints.fieldOf(method));
        METHODS.add(method.getDeclaringClass().getName() + "#" + method.getName());
        hasChanged = true;
    }

    public static void follow() {
        hasChanged = false;
        Trap.follow();
    }

    /** Back in the user's code, the hook has been made. */
    public static void reached(int site) {
        if (!hasChanged || !Probe.isUsers(site)) return;
        hasChanged = false;
        Trap.followAgain();
    }

    /** Tells the host what each site is that the last step reached. */
    public static synchronized void report() {
        if (Trap.hasGivenUpFollowing()) new Event("not-followed").send();
        int[] seen = Trap.generatedSites();
        for (int at = 0; at < seen.length; at += RECORD) {
            int[] code = new int[seen[at + CODE_BYTES]];
            for (int each = 0; each < code.length; each++) code[each] = seen[at + CODE + each / 4] >>> 8 * (each % 4) & 0xff;
            int method = seen[at + METHOD];
            new Event("generated").with("site", seen[at + SITE]).with("method", method < 0 ? "" : METHODS.get(method))
                    .with("number", seen[at + NUMBER_IN_RUN]).with("is_in_method", seen[at + IS_IN_METHOD] != 0)
                    .with("code", code).send();
        }
    }
}
