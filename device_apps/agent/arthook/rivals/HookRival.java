package arthook.rivals;

import arthook.stress.Scene;

/** Installs a hook on another method, and a second one on the same. */
public final class HookRival implements Rival {
    @Override
    public void prepare(Scene scene) throws Exception {
        scene.loadNeighbour();
    }

    @Override
    public int act(Scene scene, int actor) throws Throwable {
        scene.neighbour().install();
        return scene.allowsASecondHook() ? scene.attempt(scene.subject::installSecond) : 0;
    }
}
