package arthook.rivals;

import arthook.stress.Scene;

/** Calls the hooked method. */
public final class CallRival implements Rival {
    @Override
    public int act(Scene scene, int actor) throws Throwable {
        return scene.subject.look(11);
    }

    @Override
    public boolean mayWaitForCallbacks() {
        return false;
    }
}
