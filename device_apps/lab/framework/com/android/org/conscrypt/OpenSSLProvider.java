package com.android.org.conscrypt;

import java.security.Provider;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Stands in for Android's first security provider, with its message digests and random numbers. */
public final class OpenSSLProvider extends Provider {
    private static final long serialVersionUID = 1;

    public OpenSSLProvider() {
        super("AndroidOpenSSL", 1.0, "Message digests and random numbers");
        add("MessageDigest", "MD5", Collections.emptyList(), () -> new Digest("MD5", 16));
        add("MessageDigest", "SHA-1", Arrays.asList("SHA1", "SHA"), () -> new Digest("SHA1", 20));
        for (int bits : new int[] {224, 256, 384, 512}) {
            String name = "SHA" + bits;
            add("MessageDigest", "SHA-" + bits, Arrays.asList(name), () -> new Digest(name, bits / 8));
        }
        add("SecureRandom", "SHA1PRNG", Collections.emptyList(), KernelRandom::new);
    }

    private void add(String type, String algorithm, List<String> aliases, Supplier<Object> maker) {
        putService(new Service(this, type, algorithm, getClass().getName(), aliases, null) {
            @Override
            public Object newInstance(Object parameter) {
                return maker.get();
            }
        });
    }
}
