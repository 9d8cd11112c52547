package dalvik.annotation.optimization;

public @interface CriticalNative {}
