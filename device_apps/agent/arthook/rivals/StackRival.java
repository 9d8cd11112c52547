package arthook.rivals;

import arthook.stress.Scene;

/** Takes the paused thread's stack trace. */
public final class StackRival implements Rival {
    @Override
    public int act(Scene scene, int actor) {
        return scene.paused.getStackTrace().length > 0 ? 1 : 0;
    }

    @Override
    public boolean needsSuspension() {
        return true;
    }
}
