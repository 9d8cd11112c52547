package org.example.oak;

public abstract class OakHook {
    public interface Unhook {
        void unhook();
    }

    public void beforeCall(Oak.CallFrame frame) {}

    public void afterCall(Oak.CallFrame frame) {}
}
