package arthook.stubs;

import arthook.Reflection;
import arthook.Unsupported;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.Adler32;

/** Writes and loads a dex file of one class, with some methods and a static field for its Interception. */
final class OneClassDex {
    static final String OBJECT = "Ljava/lang/Object;";
    static final String INTERCEPTION = "Larthook/stubs/Interception;";
    private static final String FIELD = "interception";
    private static final int HEADER_BYTES = 0x70;
    private static final int PUBLIC = 1;
    private static final int PUBLIC_STATIC = 9;
    private static final AtomicInteger MADE = new AtomicInteger();

    private final String name = "arthook.stubs.Stub" + MADE.incrementAndGet();
    private final String self = descriptor(name);
    private final String parent;
    private final TreeMap<String, Code> bodies = new TreeMap<>();

    // The format wants each table sorted. A space sorts before all that a name or a type can hold.
    private final TreeSet<String> strings = new TreeSet<>();
    private final TreeSet<String> types = new TreeSet<>();
    private final TreeMap<String, String> protos = new TreeMap<>();
    private final TreeMap<String, Code.Reference> methods = new TreeMap<>();

    private final List<int[]> sections = new ArrayList<>();
    private ByteBuffer out;

    OneClassDex(Class<?> parent) {
        this.parent = descriptor(parent.getName());
    }

    /** The methods must be all static, or none. */
    Code method(String methodName, String signature, boolean isStatic, int locals) {
        Code code = new Code(new Code.Reference(self, methodName, signature), isStatic, locals);
        bodies.put(key(code.method), code);
        return code;
    }

    Class<?> load(Interception interception) throws ReflectiveOperationException {
        Class<?> kind = Reflection.find("dalvik.system.InMemoryDexClassLoader");
        if (kind == null) throw new Unsupported("the adapter's stubs need Android 8 or later");
        ClassLoader loader = (ClassLoader) kind.getConstructor(ByteBuffer.class, ClassLoader.class)
                .newInstance(ByteBuffer.wrap(bytes()), OneClassDex.class.getClassLoader());
        Class<?> made = Class.forName(name, true, loader);
        made.getField(FIELD).set(null, interception);
        return made;
    }

    private byte[] bytes() {
        collect();
        int[] sizes = {strings.size(), types.size(), protos.size(), 1, methods.size(), 1};
        int[] itemBytes = {4, 4, 12, 8, 8, 32};
        int[] tables = new int[sizes.length];
        out = ByteBuffer.allocate(1 << 15).order(ByteOrder.LITTLE_ENDIAN);
        section(0, 1);
        skip(HEADER_BYTES);
        for (int i = 0; i < sizes.length; i++) {
            tables[i] = section(i + 1, sizes[i]);
            out.putInt(0x38 + 8 * i, sizes[i]).putInt(0x3c + 8 * i, tables[i]);
            skip(sizes[i] * itemBytes[i]);
        }
        int data = out.position();
        List<Integer> code = writeCode();
        writeProtos(tables[2]);
        writeStrings(tables[0]);
        int classData = writeClassData(code);
        writeIds(tables, classData);
        int map = writeMap();
        int size = out.position();
        out.putInt(0x20, size).putInt(0x24, HEADER_BYTES).putInt(0x28, 0x12345678).putInt(0x34, map);
        out.putInt(0x68, size - data).putInt(0x6c, data);
        System.arraycopy("dex\n035\0".getBytes(StandardCharsets.US_ASCII), 0, out.array(), 0, 8);
        Adler32 checksum = new Adler32();
        checksum.update(out.array(), 12, size - 12);
        return Arrays.copyOf(out.putInt(8, (int) checksum.getValue()).array(), size);
    }

    private void collect() {
        types.addAll(Arrays.asList(self, parent, INTERCEPTION, type('[')));
        for (Code body : bodies.values()) {
            note(body.method);
            for (Object unit : body.units) {
                if (unit instanceof Code.Reference) note((Code.Reference) unit);
            }
        }
        strings.add(FIELD);
        strings.addAll(types);
    }

    private void note(Code.Reference method) {
        methods.put(key(method), method);
        protos.put(proto(method.signature), method.signature);
        strings.add(method.name);
        strings.add(shorty(method.signature));
        types.add(method.owner);
        for (char letter : method.signature.toCharArray()) types.add(type(letter));
    }

    private List<Integer> writeCode() {
        List<Integer> offsets = new ArrayList<>();
        section(0x2001, bodies.size());
        for (Code body : bodies.values()) {
            offsets.add(align());
            shorts(body.locals + body.ins(), body.ins(), body.outs, 0);
            out.putInt(0).putInt(body.units.size());
            for (Object unit : body.units) shorts(resolved(unit));
        }
        return offsets;
    }

    private int resolved(Object unit) {
        if (unit instanceof Code.Reference) return methods.headMap(key((Code.Reference) unit)).size();
        if (unit == Code.ARRAY_TYPE) return typeIndex(type('['));
        return unit == Code.THE_FIELD ? 0 : (Integer) unit;
    }

    private void writeProtos(int at) {
        int withParameters = 0;
        for (String signature : protos.values()) withParameters += signature.length() > 1 ? 1 : 0;
        align();
        section(0x1001, withParameters);
        for (String signature : protos.values()) {
            out.putInt(at, stringIndex(shorty(signature))).putInt(at + 4, typeIndex(type(signature.charAt(0))));
            if (signature.length() > 1) {
                out.putInt(at + 8, align()).putInt(signature.length() - 1);
                for (char letter : signature.substring(1).toCharArray()) shorts(typeIndex(type(letter)));
            }
            at += 12;
        }
    }

    private void writeStrings(int at) {
        section(0x2002, strings.size());
        for (String text : strings) {
            out.putInt(at, out.position());
            varints(text.length());
            out.put(text.getBytes(StandardCharsets.UTF_8)).put((byte) 0);
            at += 4;
        }
    }

    private int writeClassData(List<Integer> code) {
        int start = section(0x2000, 1);
        int statics = bodies.firstEntry().getValue().isStatic ? bodies.size() : 0;
        varints(1, 0, statics, bodies.size() - statics, 0, PUBLIC_STATIC);
        int previous = 0;
        int written = 0;
        for (Code body : bodies.values()) {
            int index = resolved(body.method);
            varints(index - previous, body.isStatic ? PUBLIC_STATIC : PUBLIC, code.get(written++));
            previous = index;
        }
        return start;
    }

    private void writeIds(int[] tables, int classData) {
        int end = out.position();
        seek(tables[1]);
        for (String type : types) out.putInt(stringIndex(type));
        seek(tables[3]);
        shorts(typeIndex(self), typeIndex(INTERCEPTION));
        out.putInt(stringIndex(FIELD));
        for (Code.Reference method : methods.values()) {
            shorts(typeIndex(method.owner), protos.headMap(proto(method.signature)).size());
            out.putInt(stringIndex(method.name));
        }
        for (int word : new int[] {typeIndex(self), PUBLIC, typeIndex(parent), 0, -1, 0, classData, 0}) out.putInt(word);
        seek(end);
    }

    private int writeMap() {
        align();
        int start = section(0x1000, 1);
        out.putInt(sections.size());
        for (int[] section : sections) {
            for (int word : section) out.putInt(word);
        }
        return start;
    }

    private int section(int kind, int items) {
        sections.add(new int[] {kind, items, out.position()});
        return out.position();
    }

    private int align() {
        skip(-out.position() & 3);
        return out.position();
    }

    private void skip(int bytes) { seek(out.position() + bytes); }
    private void seek(int position) { out.position(position); }
    private int stringIndex(String text) { return strings.headSet(text).size(); }
    private int typeIndex(String type) { return types.headSet(type).size(); }

    private void shorts(int... values) {
        for (int value : values) out.putShort((short) value);
    }

    private void varints(int... values) {
        for (int value : values) {
            for (; value > 0x7f; value >>= 7) out.put((byte) (value | 0x80));
            out.put((byte) value);
        }
    }

    private static String key(Code.Reference method) {
        return method.owner + " " + method.name + " " + proto(method.signature);
    }

    private static String proto(String signature) {
        StringBuilder text = new StringBuilder();
        for (char letter : signature.toCharArray()) text.append(type(letter)).append(' ');
        return text.toString();
    }

    private static String type(char letter) {
        return letter == 'L' ? OBJECT : letter == '[' ? "[" + OBJECT : String.valueOf(letter);
    }

    private static String shorty(String signature) { return signature.replace('[', 'L'); }
    private static String descriptor(String className) { return "L" + className.replace('.', '/') + ";"; }
}
