package example;

import arthook.Context;
import arthook.Heap;
import arthook.Recorder;
import arthook.Scenario;
import arthook.Victim;

/** A method that was hooked, unhooked and moved can be hooked again. */
public final class HookAgain implements Scenario {
    @Override
    public void run(Context context) throws Throwable {
        Victim victim = context.freshVictim("example.TextVictim");
        context.hook(victim.target(), new Recorder()).remove();
        Heap.collectOutsideCalls();

        Recorder recorder = new Recorder();
        context.hook(victim.target(), recorder);
        Recorder.expect("the result", victim.call(7), victim.expected(7));
        recorder.expectCalls(1, 1);
        context.evidence("hooks", 2);
    }
}
