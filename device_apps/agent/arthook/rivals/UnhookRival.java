package arthook.rivals;

import arthook.stress.Scene;

/** Removes the hook. */
public final class UnhookRival implements Rival {
    @Override
    public int act(Scene scene, int actor) throws Throwable {
        scene.subject.remove();
        return 0;
    }
}
