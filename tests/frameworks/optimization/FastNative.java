package dalvik.annotation.optimization;

public @interface FastNative {}
