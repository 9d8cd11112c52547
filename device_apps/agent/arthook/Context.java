package arthook;

import java.lang.reflect.Member;
import java.util.HashMap;
import java.util.Map;

/** What a scenario works with: the started framework, its settings, and ways to report. */
public final class Context {
    private static final String ADAPTER_OPTION = "option.";

    /** One independent part of a scenario. */
    public interface Case {
        void run() throws Throwable;
    }

    private final Map<String, String> settings;
    private Adapter adapter;
    private int casesSeen;

    Context(Map<String, String> settings) {
        this.settings = settings;
    }

    void startFramework() {
        // The probes at fields call it from the build's first instruction on.
        if (has("fields") && flag("fields")) Trap.require();
        Bystanders.noteThoseSoFar();
        if (!hooks()) return;
        if (has("keeps_logging")) System.setProperty("arthook.keeps-logging", "true");
        try {
            adapter = (Adapter) Agent.instantiate(text("adapter"));
            adapter.start(adapterOptions());
        } catch (Throwable thrown) {
            throw Fault.failedToStart(thrown);
        }
        progress();
    }

    Map<String, String> adapterOptions() {
        Map<String, String> options = new HashMap<>();
        for (String key : settings.keySet()) {
            if (key.startsWith(ADAPTER_OPTION)) {
                options.put(key.substring(ADAPTER_OPTION.length()), settings.get(key));
            }
        }
        return options;
    }

    /** False in a control run, which gives the same provocation with no framework. */
    public boolean hooks() {
        return has("adapter");
    }

    public Hook hook(Member target, Callback callback) throws Throwable {
        if (hooks()) return adapter.hook(target, callback);
        // Frameworks make classes for each hook and drop some, which the runtime must then unload.
        if (has("victims_dex")) VictimLoader.loadAndDrop(this);
        return () -> {};
    }

    public Hook replace(Member target, Replacement replacement) throws Throwable {
        return adapter().replace(target, replacement);
    }

    public Object callOriginal(Member target, Object receiver, Object... arguments) throws Throwable {
        return adapter().callOriginal(target, receiver, arguments);
    }

    public void deoptimise(Member method) throws Throwable {
        adapter().deoptimise(method);
    }

    public boolean promises(Promise promise) {
        return hooks() && adapter.promises().contains(promise);
    }

    /** An adapter that lists no promise at all has said nothing, and is spared no race. */
    public boolean disclaims(Promise promise) {
        return hooks() && !adapter.promises().isEmpty() && !promises(promise);
    }

    /** Skips the case, or the scenario, unless the framework makes this promise. */
    public void require(Promise promise) {
        if (!promises(promise)) throw new Unsupported("the adapter does not promise " + promise);
    }

    public Adapter adapter() {
        if (!hooks()) throw new Unsupported("a control run has no framework");
        return adapter;
    }

    /** The named victim, loaded in a new class loader, so that no hook has ever touched it. */
    public Victim freshVictim(String className) throws Exception {
        return VictimLoader.load(this, className);
    }

    /** A scenario that goes too long without calling this, or making a checked call, has hung. */
    public void progress() {
        Watchdog.progress();
    }

    /** Records a figure that shows the provocation was real. It appears in the reports. */
    public void evidence(String name, Object value) {
        new Event("evidence").with("name", name).with("value", value).send();
    }

    /**
     * Runs a case and reports its outcome. The later cases run whatever happens: after a crash the
     * host starts the scenario again, past this case. So the order of cases must not vary.
     */
    public void runCase(String name, Case body) {
        runCase(name, body, false);
    }

    /** As {@link #runCase}, but if it fails the later cases get a new process, clear of the damage. */
    public void runIsolatedCase(String name, Case body) {
        runCase(name, body, true);
    }

    private void runCase(String name, Case body, boolean isIsolated) {
        if (casesSeen++ < number("cases_done")) return;
        new Event("case").with("name", name).send();
        progress();
        try {
            body.run();
            new Event("case-end").with("outcome", "passed").send();
        } catch (Throwable thrown) {
            Fault.describe("case-end", thrown).send();
            if (isIsolated && !(thrown instanceof Unsupported)) leaveForANewProcess();
        }
    }

    private static void leaveForANewProcess() {
        try {
            Agent.end(new Event("end").with("outcome", "passed").with("resume", true));
        } finally {
            // The damage may be to the very methods that the agent ends itself with.
            Runtime.getRuntime().halt(0);
        }
    }

    public boolean has(String setting) {
        return settings.containsKey(setting);
    }

    public String text(String setting) {
        if (!has(setting)) throw Fault.inconclusive("the agent was not given " + setting);
        return settings.get(setting);
    }

    public int number(String setting) {
        return Integer.parseInt(text(setting));
    }

    public boolean flag(String setting) {
        return number(setting) != 0;
    }

    /** A setting's comma-separated items. */
    public String[] list(String setting) {
        return text(setting).isEmpty() ? new String[0] : text(setting).split(",");
    }
}
