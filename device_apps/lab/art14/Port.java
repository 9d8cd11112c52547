import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javassist.*;
import javassist.bytecode.*;
import javassist.bytecode.annotation.Annotation;

/** usage: Port ART14_SOURCE LIBCORE_JAR OUT. Reshapes libcore 10's classes to what ART 14 expects of them. */
public class Port {
    static final ClassPool pool = new ClassPool();
    static final Set<CtClass> touched = new LinkedHashSet<>();

    public static void main(String[] args) throws Exception {
        pool.appendClassPath(args[1]);
        mirroredLayouts();
        wellKnownMembers();
        droppedNatives();
        try (var files = Files.list(Path.of(args[0], "runtime/native"))) {
            for (Path file : files.filter(f -> f.toString().endsWith(".cc")).sorted().toArray(Path[]::new)) {
                declareNatives(Files.readString(file));
            }
        }
        for (CtClass type : touched) type.writeFile(args[2]);
    }

    /** ART reads these objects as C++ structs; runtime/class_linker_test.cc lists their fields. */
    static void mirroredLayouts() throws Exception {
        // ART also fixes the size of these two Class objects: so many virtual methods and static bytes.
        padVtable("java.lang.String", 13);
        padVtable("java.lang.Class", 14);
        for (int i = 0; i < 3; i++) {
            type("java.lang.String").addField(CtField.make("static byte padding" + i + ";", type("java.lang.String")));
        }
        drop("dalvik.system.ClassExt", "verifyError");
        add("dalvik.system.ClassExt", "java.lang.Object",
                "classValueMap erroneousStateError instanceJfieldIDs jmethodIDs obsoleteClass staticJfieldIDs");
        drop("java.lang.DexCache", "preResolvedStrings numPreResolvedStrings numResolvedCallSites numResolvedFields"
                + " numResolvedMethodTypes numResolvedMethods numResolvedTypes numStrings");
        add("java.lang.DexCache", "java.lang.ClassLoader", "classLoader");
        add("java.lang.DexCache", "long",
                "resolvedFieldsArray resolvedMethodTypesArray resolvedMethodsArray resolvedTypesArray stringsArray");
        rename("java.lang.invoke.MethodHandle", "nominalType", "asTypeCache");
        rename("java.lang.reflect.Field", "dexFieldIndex", "artFieldIndex");
        drop("dalvik.system.EmulatedStackFrame", "callsiteType");
        type("java.lang.invoke.StaticFieldVarHandle").setSuperclass(pool.get("java.lang.invoke.FieldVarHandle"));
        type("java.lang.invoke.FieldVarHandle").setModifiers(0);
        add("java.lang.invoke.StaticFieldVarHandle", "java.lang.Class", "declaringClass");
    }

    /** runtime/well_known_classes.cc looks these up at start. */
    static void wellKnownMembers() throws Exception {
        type("java.lang.ClassValue");
        type("java.lang.RecordStandIn");
        type("dalvik.annotation.optimization.NeverCompile");
        type("dalvik.annotation.optimization.NeverInline");
        add("dalvik.system.BaseDexClassLoader", "java.lang.ClassLoader[]", "sharedLibraryLoadersAfter");
        String decimal = "jdk.internal.math.FloatingDecimal";
        type(decimal + "$BinaryToASCIIConverter");
        for (String kind : List.of("D", "F")) {
            declare(decimal, "getBinaryToASCIIConverter",
                    "(" + kind + ")Ljdk/internal/math/FloatingDecimal$BinaryToASCIIConverter;", true);
        }
        declare(decimal + "$BinaryToASCIIBuffer", "getChars", "([C)I", false);
        add(decimal + "$BinaryToASCIIBuffer", "char[]", "buffer");
        add(decimal + "$ExceptionalBinaryToASCIIBuffer", "java.lang.String", "image");
        declare("java.lang.StringFactory", "newStringFromBytes", "([BB)Ljava/lang/String;", true);
        CtClass string = type("java.lang.String");
        string.addConstructor(CtNewConstructor.make(
                "String(byte[] bytes, byte coder) { throw new UnsupportedOperationException(); }", string));
    }

    /** ART 10 had these, and libcore 10 still calls them. */
    static void droppedNatives() throws Exception {
        implement("dalvik.system.DexFile", "getClassLoaderContext", "return null;");
        implement("dalvik.system.DexFile", "verifyInBackgroundNative", "return;");
        implement("libcore.util.CharsetUtils", "isoLatin1BytesToChars",
                "for (int i = 0; i < $3; i++) $4[i] = (char) ($1[$2 + i] & 0xff);");
    }

    static void implement(String owner, String name, String body) throws Exception {
        CtMethod method = type(owner).getDeclaredMethod(name);
        method.setModifiers(method.getModifiers() & ~Modifier.NATIVE);
        method.getMethodInfo().removeAttribute(AnnotationsAttribute.invisibleTag);
        method.setBody("{" + body + "}");
    }

    /** Registering a native method that Java does not declare is fatal, and @FastNative must agree on both sides. */
    static void declareNatives(String source) throws Exception {
        Matcher owner = Pattern.compile("REGISTER_NATIVE_METHODS\\(\"([^\"]+)\"").matcher(source);
        if (!owner.find()) return;
        Matcher entry = Pattern.compile("(FAST_)?NATIVE_METHOD\\(\\s*\\w+,\\s*(\\w+),\\s*((?:\"[^\"]*\"\\s*)+)").matcher(source);
        while (entry.find()) {
            MethodInfo method = declare(owner.group(1).replace('/', '.'), entry.group(2),
                    entry.group(3).replaceAll("[\"\\s]", ""), false);
            AnnotationsAttribute notes = new AnnotationsAttribute(method.getConstPool(), AnnotationsAttribute.invisibleTag);
            if (entry.group(1) != null) {
                notes.addAnnotation(new Annotation("dalvik.annotation.optimization.FastNative", method.getConstPool()));
            }
            method.addAttribute(notes);
        }
    }

    static MethodInfo declare(String owner, String name, String descriptor, boolean isStatic) throws Exception {
        ClassFile file = type(owner).getClassFile();
        for (MethodInfo method : file.getMethods()) {
            if (method.getName().equals(name) && method.getDescriptor().equals(descriptor)) return method;
        }
        MethodInfo method = new MethodInfo(file.getConstPool(), name, descriptor);
        // Private, so that the vtable sizes that ART fixes for String and Class stay as they are.
        method.setAccessFlags(AccessFlag.PRIVATE | AccessFlag.NATIVE | (isStatic ? AccessFlag.STATIC : 0));
        file.addMethod2(method);
        return method;
    }

    static CtClass type(String name) {
        CtClass type = pool.getOrNull(name);
        if (type == null) type = pool.makeClass(new ClassFile(false, name, "java.lang.Object"));
        type.getClassFile().setMajorVersion(52);
        touched.add(type);
        return type;
    }

    static void padVtable(String owner, int slots) throws Exception {
        for (int i = 0; i < slots; i++) type(owner).addMethod(CtMethod.make("void padding" + i + "() {}", type(owner)));
    }

    static void add(String owner, String fieldType, String names) throws Exception {
        for (String name : names.split(" ")) type(owner).addField(new CtField(pool.get(fieldType), name, type(owner)));
    }

    static void drop(String owner, String names) throws Exception {
        for (String name : names.split(" ")) type(owner).removeField(type(owner).getDeclaredField(name));
    }

    static void rename(String owner, String from, String to) throws Exception {
        CtField field = type(owner).getDeclaredField(from);
        CodeConverter uses = new CodeConverter();
        uses.redirectFieldAccess(field, type(owner), to);
        type(owner).instrument(uses);
        field.setName(to);
    }
}
