package arthook.generated;

import arthook.Context;
import arthook.Fault;
import arthook.Reflection;
import arthook.Trap;
import arthook.Unsupported;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Adler32;

/** Loads the generated classes anew for each case, and under new names, so that no case meets another's hooks. */
final class Families {
    /** As in scenarios/generated/sources.py. Any digits leave the dex file's strings in their order. */
    private static final String PACKAGE = "case00000";
    private static final int CHECKSUM_AT = 8;
    private static final int SUMMED_FROM = 12;

    /** No framework promises to survive the unloading of a class that it has hooked. */
    private final List<Family> loaded = new ArrayList<>();
    private final List<Integer> namesAt = new ArrayList<>();
    private final Class<?> loaderType = Reflection.find("dalvik.system.InMemoryDexClassLoader");
    private final byte[] dex;
    private String name;

    Families() throws IOException {
        if (loaderType == null) throw new Unsupported("generated classes need Android 8 or later");
        String path = Trap.besideTheLibraries("arthook-generated");
        if (path == null) throw Fault.inconclusive("the generated classes cannot be found");
        try (RandomAccessFile file = new RandomAccessFile(path, "r")) {
            dex = new byte[(int) file.length()];
            file.readFully(dex);
        }
        String text = new String(dex, StandardCharsets.ISO_8859_1);
        for (int at = text.indexOf(PACKAGE); at >= 0; at = text.indexOf(PACKAGE, at + 1)) namesAt.add(at);
    }

    void rename(int number) {
        String digits = String.valueOf(number);
        name = PACKAGE.substring(0, PACKAGE.length() - digits.length()) + digits;
        byte[] bytes = name.getBytes(StandardCharsets.US_ASCII);
        for (int at : namesAt) System.arraycopy(bytes, 0, dex, at, bytes.length);
        Adler32 checksum = new Adler32();
        checksum.update(dex, SUMMED_FROM, dex.length - SUMMED_FROM);
        ByteBuffer.wrap(dex).order(ByteOrder.LITTLE_ENDIAN).putInt(CHECKSUM_AT, (int) checksum.getValue());
    }

    /** In a class loader of its own. */
    Family load(String number) throws ReflectiveOperationException {
        ClassLoader loader = (ClassLoader) loaderType.getConstructor(ByteBuffer.class, ClassLoader.class)
                .newInstance(ByteBuffer.wrap(dex), Context.class.getClassLoader());
        Family family = (Family) loader.loadClass("arthook.generated." + name + ".Family" + number).getConstructor().newInstance();
        loaded.add(family);
        return family;
    }
}
