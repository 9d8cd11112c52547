package androidx.test.filters;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands in for AndroidX's. */
@Retention(RetentionPolicy.RUNTIME)
public @interface SdkSuppress {
    int minSdkVersion() default 1;

    int maxSdkVersion() default Integer.MAX_VALUE;
}
