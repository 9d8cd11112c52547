package com.android.org.conscrypt;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.security.SecureRandomSpi;

/** As on Android, a seed changes nothing. */
final class KernelRandom extends SecureRandomSpi {
    private static final long serialVersionUID = 1;

    @Override
    protected void engineSetSeed(byte[] seed) {}

    @Override
    protected void engineNextBytes(byte[] bytes) {
        try (RandomAccessFile source = new RandomAccessFile("/dev/urandom", "r")) {
            source.readFully(bytes);
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }

    @Override
    protected byte[] engineGenerateSeed(int length) {
        byte[] seed = new byte[length];
        engineNextBytes(seed);
        return seed;
    }
}
