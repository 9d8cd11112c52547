import java.io.IOException;
import java.io.Writer;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/**
 * usage: Instrumenter IN.jar OUT.jar SITES.tsv FIRST-ID [sites] [fields] [observers] [users]
 *
 * <p>With {@code sites} it calls {@code Probe.hit} wherever ART can suspend a thread. Ids follow the table's rows.
 * With {@code fields} it also calls {@code Trap.touch} before each access to a field or a monitor, and
 * before a call that follows a critical native one with no suspend point between. Those
 * sites come last, so that the others have the same ids either way. {@code observers} is for a build that
 * a user's code drives, and {@code users} for that code, whose methods also have sites at both ends.
 */
public final class Instrumenter implements Opcodes {
    private static final String[] PRIMITIVES =
            {"boolean", "char", "float", "double", "byte", "short", "int", "long"};

    private final Set<String> nativeMethods = new HashSet<>();
    private final CriticalCalls criticalCalls = new CriticalCalls();
    private final Writer table;
    private final boolean isUsers;
    private int nextSite;

    private Instrumenter(Writer table, int firstSite, boolean isUsers) {
        this.table = table;
        this.isUsers = isUsers;
        nextSite = firstSite;
    }

    public static void main(String[] arguments) throws IOException {
        Map<String, byte[]> entries = new TreeMap<>();
        try (FileSystem jar = FileSystems.newFileSystem(Paths.get(arguments[0]), (ClassLoader) null)) {
            for (Path file : Files.walk(jar.getPath("/")).filter(Files::isRegularFile).toArray(Path[]::new)) {
                entries.put(file.toString().substring(1), Files.readAllBytes(file));
            }
        }
        try (Writer table = Files.newBufferedWriter(Paths.get(arguments[2]));
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(Paths.get(arguments[1])))) {
            List<String> asked = Arrays.asList(arguments).subList(4, arguments.length);
            Instrumenter instrumenter = new Instrumenter(table, Integer.parseInt(arguments[3]), asked.contains("users"));
            Observers observers = new Observers();
            eachOwnClass(entries, type -> {
                instrumenter.noteNativeMethods(type);
                instrumenter.criticalCalls.learn(type);
                observers.learn(type);
            });
            if (asked.contains("sites")) eachOwnClass(entries, type -> instrumenter.probe(type, false));
            if (asked.contains("fields")) eachOwnClass(entries, type -> instrumenter.probe(type, true));
            if (asked.contains("observers")) eachOwnClass(entries, observers::observe);
            if (asked.contains("users")) eachOwnClass(entries, Instrumenter::keepFromExiting);
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
    }

    private interface Pass {
        void apply(ClassNode type) throws Exception;
    }

    /** Kotlin's runtime is to a build what the platform is: only the calls into it are sites. */
    private static void eachOwnClass(Map<String, byte[]> entries, Pass pass) {
        for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
            if (!entry.getKey().endsWith(".class") || entry.getKey().startsWith("kotlin/")) continue;
            try {
                ClassNode type = new ClassNode();
                new ClassReader(entry.getValue()).accept(type, 0);
                pass.apply(type);
                ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
                type.accept(writer);
                entry.setValue(writer.toByteArray());
            } catch (Exception error) {
                System.err.println(entry.getKey() + ": " + error);
                System.exit(1);
            }
        }
    }

    private void noteNativeMethods(ClassNode type) {
        for (MethodNode method : type.methods) {
            if ((method.access & ACC_NATIVE) != 0) nativeMethods.add(method.name + method.desc);
        }
    }

    /** The agent has to report before the process ends. */
    private static void keepFromExiting(ClassNode type) {
        for (MethodNode method : type.methods) {
            for (AbstractInsnNode step : method.instructions) {
                if (calls(step, "java/lang/System", "exit")) ((MethodInsnNode) step).owner = "arthook/users/UsersRound";
            }
        }
    }

    private void probe(ClassNode type, boolean accesses) throws Exception {
        for (MethodNode method : type.methods) probe(type, method, accesses);
    }

    private void probe(ClassNode type, MethodNode method, boolean accesses) throws Exception {
        Map<AbstractInsnNode, String> variables = accesses ? Collections.emptyMap() : Variables.ofAllocations(type.name, method);
        Set<LabelNode> passed = new HashSet<>();
        AbstractInsnNode[] steps = method.instructions.toArray();
        Set<AbstractInsnNode> unsuspended = criticalCalls.withNoSuspendPointBefore(method);
        boolean hasEnds = isUsers && !accesses && steps.length > 0;
        int line = Arrays.stream(steps).filter(LineNumberNode.class::isInstance).mapToInt(step -> ((LineNumberNode) step).line).findFirst().orElse(0);
        if (hasEnds) method.instructions.insert(newSite(type, method, line, false, "entry", "", "", ""));
        for (AbstractInsnNode step : steps) {
            if (step instanceof LabelNode) passed.add((LabelNode) step);
            if (step instanceof LineNumberNode) line = ((LineNumberNode) step).line;
            if (hasEnds && step.getOpcode() >= IRETURN && step.getOpcode() <= RETURN) {
                if (method.name.equals("<init>")) {
                    method.instructions.insertBefore(step, new VarInsnNode(ALOAD, 0));
                    method.instructions.insertBefore(step, new MethodInsnNode(INVOKESTATIC, Observers.OBSERVER, "made", "(Ljava/lang/Object;)V"));
                }
                method.instructions.insertBefore(step, newSite(type, method, line, false, "return", "", "", ""));
            }
            String[] kindAndTarget = accesses ? describeAccess(step) : describe(step, passed);
            if (unsuspended.contains(step)) kindAndTarget = accesses ? new String[] {"critical", describe(step, passed)[1]} : null;
            if (kindAndTarget == null) continue;
            InsnList hit = newSite(type, method, line, accesses, kindAndTarget[0], kindAndTarget[1], variables.get(step), callsNative(step) ? "1" : "");
            // Stack maps name a new object by the label on its instruction, which must stay there.
            if (step.getOpcode() == NEW) {
                method.instructions.insert(step, hit);
            } else {
                method.instructions.insertBefore(step, hit);
            }
            if (hasEnds && calls(step, "java/lang/(System|Runtime)", "gc")) {
                method.instructions.insertBefore(step, new MethodInsnNode(INVOKESTATIC, "arthook/users/UsersRound", "beforeGc", "()V"));
            }
            if (calls(step, "java/lang/(System|Runtime)", "load(Library)?")) {
                method.instructions.insert(step, new MethodInsnNode(INVOKESTATIC, "arthook/Probe", "lookForLibraries", "()V"));
            }
        }
    }

    private InsnList newSite(ClassNode type, MethodNode method, int line, boolean isAccess, String kind, String target, String variable, String isJni) throws IOException {
        writeRow(type.name.replace('/', '.'), method.name, method.desc, type.sourceFile, "" + line, kind, target, variable, isJni);
        InsnList hit = new InsnList();
        hit.add(new LdcInsnNode(nextSite++));
        hit.add(new MethodInsnNode(INVOKESTATIC, isAccess ? "arthook/Trap" : "arthook/Probe", isAccess ? "touch" : "hit", "(I)V"));
        return hit;
    }

    private static boolean calls(AbstractInsnNode step, String owner, String name) {
        return step instanceof MethodInsnNode && ((MethodInsnNode) step).owner.startsWith("java/lang/")
                && ((MethodInsnNode) step).owner.matches(owner) && ((MethodInsnNode) step).name.matches(name);
    }

    private static String[] describe(AbstractInsnNode step, Set<LabelNode> passed) {
        if (step instanceof MethodInsnNode) {
            MethodInsnNode call = (MethodInsnNode) step;
            return new String[] {"call", nameOf(call.owner) + "." + call.name};
        }
        switch (step.getOpcode()) {
            case INVOKEDYNAMIC:
                // d8 makes this a new object if it captures or joins anything.
                InvokeDynamicInsnNode dynamic = (InvokeDynamicInsnNode) step;
                Type made = Type.getReturnType(dynamic.desc);
                boolean allocates = made.getSort() == Type.OBJECT && !dynamic.desc.startsWith("()");
                return new String[] {allocates ? "new" : "call", made.getClassName()};
            case NEW:
                return new String[] {"new", nameOf(((TypeInsnNode) step).desc)};
            case NEWARRAY:
                return new String[] {"array", PRIMITIVES[((IntInsnNode) step).operand - T_BOOLEAN] + "[]"};
            case ANEWARRAY:
                return new String[] {"array", nameOf(((TypeInsnNode) step).desc) + "[]"};
            case MULTIANEWARRAY:
                return new String[] {"array", nameOf(((MultiANewArrayInsnNode) step).desc)};
            default:
                return jumpTargets(step).stream().anyMatch(passed::contains) ? new String[] {"loop", ""} : null;
        }
    }

    private static String[] describeAccess(AbstractInsnNode step) {
        int opcode = step.getOpcode();
        if (step instanceof FieldInsnNode) {
            FieldInsnNode field = (FieldInsnNode) step;
            return new String[] {opcode == GETFIELD || opcode == GETSTATIC ? "read" : "write", nameOf(field.owner) + "." + field.name};
        }
        if (opcode >= IALOAD && opcode <= SALOAD) return new String[] {"read", "an array's element"};
        if (opcode >= IASTORE && opcode <= SASTORE) return new String[] {"write", "an array's element"};
        if (opcode == MONITORENTER) return new String[] {"lock", ""};
        return opcode == MONITOREXIT ? new String[] {"unlock", ""} : null;
    }

    static List<LabelNode> jumpTargets(AbstractInsnNode step) {
        List<LabelNode> targets = new ArrayList<>();
        if (step instanceof JumpInsnNode) {
            targets.add(((JumpInsnNode) step).label);
        } else if (step instanceof TableSwitchInsnNode) {
            targets.add(((TableSwitchInsnNode) step).dflt);
            targets.addAll(((TableSwitchInsnNode) step).labels);
        } else if (step instanceof LookupSwitchInsnNode) {
            targets.add(((LookupSwitchInsnNode) step).dflt);
            targets.addAll(((LookupSwitchInsnNode) step).labels);
        }
        return targets;
    }

    private boolean callsNative(AbstractInsnNode step) {
        if (!(step instanceof MethodInsnNode)) return false;
        MethodInsnNode call = (MethodInsnNode) step;
        // Whatever its owner: a call can name a subclass, a superclass or an interface.
        return nativeMethods.contains(call.name + call.desc);
    }

    private static String nameOf(String internalName) {
        return Type.getObjectType(internalName).getClassName();
    }

    private void writeRow(String... cells) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            // An obfuscator may put anything in a name.
            table.write(cells[i] == null ? "" : cells[i].replaceAll("[\\p{Cc}\\p{Cs}]", "?"));
            table.write(i + 1 < cells.length ? '\t' : '\n');
        }
    }
}
