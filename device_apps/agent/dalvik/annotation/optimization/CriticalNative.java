package dalvik.annotation.optimization;

/** For javac alone. ART knows it by its name, from Android 8. */
public @interface CriticalNative {}
