import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.*;

/** Has a build tell {@code HookObserver} what it is asked to hook, and which callbacks run or throw. */
final class Observers implements Opcodes {
    static final String OBSERVER = "arthook/users/HookObserver";

    private static final Pattern HOOKS = Pattern.compile("(?i)(?!un|is|has|get|remove).*(hook|replace).*");
    private static final Pattern MEMBER = Pattern.compile("Ljava/lang/reflect/(Member|Method|Constructor|Executable);");
    private static final Pattern RUNS = Pattern.compile("(?i).*(before|after|replace|intercept|invoke|call).*");
    /** By the contracts of Xposed and Pine, whatever these throw is logged, and the call goes on. */
    private static final Pattern SWALLOWED =
            Pattern.compile("(?i)(call)?(before|after)HookedMethod|(before|after)Call|handleLoadPackage|initZygote");

    private final Set<String> abstractTypes = new HashSet<>();
    private final Set<String> typesThatRun = new HashSet<>();
    private final Set<String> typesGivenToHooks = new HashSet<>();

    /** It must have seen every class before {@link #observe} is called. */
    void learn(ClassNode type) {
        if ((type.access & ACC_ABSTRACT) != 0) abstractTypes.add(type.name);
        for (MethodNode method : type.methods) {
            for (Type each : isHooking(method) ? Type.getArgumentTypes(method.desc) : new Type[0]) {
                if (each.getSort() == Type.OBJECT) typesGivenToHooks.add(each.getInternalName());
            }
            for (AbstractInsnNode step : method.instructions) {
                if (isVirtual(step) && RUNS.matcher(((MethodInsnNode) step).name).matches()) typesThatRun.add(((MethodInsnNode) step).owner);
            }
        }
    }

    void observe(ClassNode type) {
        if ((type.access & ACC_INTERFACE) != 0) return;
        Map<String, MethodNode> wrappers = new HashMap<>();
        for (MethodNode method : type.methods) {
            if (isHooking(method)) method.instructions.insert(reportOfHook(method));
            for (AbstractInsnNode step : method.instructions.toArray()) {
                if (!isVirtual(step)) continue;
                MethodInsnNode call = (MethodInsnNode) step;
                boolean runsCallback = isCallback(call.owner) && RUNS.matcher(call.name).matches();
                if (!runsCallback && !SWALLOWED.matcher(call.name).matches()) continue;
                MethodNode wrapper = wrappers.computeIfAbsent(call.owner + call.name + call.desc, key -> wrapperOf(call));
                method.instructions.set(call, new MethodInsnNode(INVOKESTATIC, type.name, wrapper.name, wrapper.desc));
            }
        }
        type.methods.addAll(wrappers.values());
    }

    private boolean isCallback(String type) {
        return abstractTypes.contains(type) && typesGivenToHooks.contains(type) && typesThatRun.contains(type);
    }

    private static boolean isVirtual(AbstractInsnNode step) {
        return step.getOpcode() == INVOKEVIRTUAL || step.getOpcode() == INVOKEINTERFACE;
    }

    private static boolean isHooking(MethodNode method) {
        return (method.access & ACC_PUBLIC) != 0 && method.instructions.size() > 0 && HOOKS.matcher(method.name).matches()
                && MEMBER.matcher(method.desc.substring(0, method.desc.indexOf(')'))).find();
    }

    private InsnList reportOfHook(MethodNode method) {
        List<AbstractInsnNode> members = new ArrayList<>();
        AbstractInsnNode callback = new InsnNode(ACONST_NULL);
        int slot = (method.access & ACC_STATIC) != 0 ? 0 : 1;
        for (Type each : Type.getArgumentTypes(method.desc)) {
            if (MEMBER.matcher(each.getDescriptor()).matches()) members.add(new VarInsnNode(ALOAD, slot));
            if (each.getSort() == Type.OBJECT && isCallback(each.getInternalName())) callback = new VarInsnNode(ALOAD, slot);
            slot += each.getSize();
        }
        InsnList report = new InsnList();
        if (members.isEmpty()) return report;
        report.add(members.get(0));
        report.add(callback);
        report.add(new MethodInsnNode(INVOKESTATIC, OBSERVER, "hooks", "(Ljava/lang/reflect/Member;Ljava/lang/Object;)V"));
        return report;
    }

    /** A method of its own, whose one stack map is easy to write. */
    private static MethodNode wrapperOf(MethodInsnNode call) {
        String descriptor = "(" + Type.getObjectType(call.owner).getDescriptor() + call.desc.substring(1);
        MethodNode wrapper = new MethodNode(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, "arthook$" + call.name, descriptor, null, null);
        LabelNode start = new LabelNode();
        InsnList code = wrapper.instructions;
        code.add(new VarInsnNode(ALOAD, 0));
        code.add(new MethodInsnNode(INVOKESTATIC, OBSERVER, "runs", "(Ljava/lang/Object;)V"));
        code.add(start);
        int slot = 0;
        for (Type each : Type.getArgumentTypes(descriptor)) {
            code.add(new VarInsnNode(each.getOpcode(ILOAD), slot));
            slot += each.getSize();
        }
        code.add(call.clone(null));
        code.add(new InsnNode(Type.getReturnType(descriptor).getOpcode(IRETURN)));
        if (!SWALLOWED.matcher(call.name).matches()) return wrapper;
        LabelNode handler = new LabelNode();
        wrapper.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, "java/lang/Throwable"));
        code.add(handler);
        code.add(new FrameNode(F_SAME1, 0, null, 1, new Object[] {"java/lang/Throwable"}));
        code.add(new InsnNode(DUP));
        code.add(new MethodInsnNode(INVOKESTATIC, OBSERVER, "swallows", "(Ljava/lang/Throwable;)V"));
        code.add(new InsnNode(ATHROW));
        return wrapper;
    }
}
