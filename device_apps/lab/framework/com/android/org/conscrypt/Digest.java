package com.android.org.conscrypt;

import java.security.MessageDigestSpi;

/** One of BoringSSL's digests, by the prefix of its functions. */
final class Digest extends MessageDigestSpi implements Cloneable {
    /** Room for the largest of its contexts, SHA-512's. */
    private static final int STATE_WORDS = 32;

    private final String algorithm;
    private final int length;
    private long[] state = new long[STATE_WORDS];

    Digest(String algorithm, int length) {
        this.algorithm = algorithm;
        this.length = length;
        engineReset();
    }

    @Override
    protected int engineGetDigestLength() {
        return length;
    }

    @Override
    protected void engineReset() {
        start(algorithm, state);
    }

    @Override
    protected void engineUpdate(byte input) {
        engineUpdate(new byte[] {input}, 0, 1);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int count) {
        if ((offset | count) < 0 || count > input.length - offset) throw new ArrayIndexOutOfBoundsException();
        update(algorithm, state, input, offset, count);
    }

    @Override
    protected byte[] engineDigest() {
        byte[] output = new byte[length];
        finish(algorithm, state, output);
        engineReset();
        return output;
    }

    @Override
    public Object clone() throws CloneNotSupportedException {
        Digest copy = (Digest) super.clone();
        copy.state = state.clone();
        return copy;
    }

    private static native void start(String algorithm, long[] state);

    private static native void update(String algorithm, long[] state, byte[] input, int offset, int count);

    private static native void finish(String algorithm, long[] state, byte[] output);
}
