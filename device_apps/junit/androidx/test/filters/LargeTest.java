package androidx.test.filters;

/** Stands in for AndroidX's. It filters nothing here. */
public @interface LargeTest {}
