package org.example.fir.callback;

import org.example.fir.Fir;

public abstract class FirHook {
    public interface Unhook {
        void unhook();
    }

    public void beforeCall(Fir.CallFrame frame) {}

    public void afterCall(Fir.CallFrame frame) {}
}
