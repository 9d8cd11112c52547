import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.*;

/**
 * Finds the calls before which ART cannot suspend a thread.
 *
 * <p>A critical native method has no suspend point, and a fast one has its only one as it returns. So
 * what a critical call returns reaches the next of either kind with no GC between.
 */
final class CriticalCalls implements Opcodes {
    private final Set<String> critical = new HashSet<>();
    private final Set<String> fast = new HashSet<>();

    void learn(ClassNode type) {
        for (MethodNode method : type.methods) {
            String key = type.name + "." + method.name + method.desc;
            if (has(method.invisibleAnnotations, "CriticalNative")) critical.add(key);
            if (has(method.invisibleAnnotations, "FastNative")) fast.add(key);
        }
    }

    Set<AbstractInsnNode> withNoSuspendPointBefore(MethodNode method) {
        Set<AbstractInsnNode> found = new HashSet<>();
        Set<AbstractInsnNode> visited = new HashSet<>();
        Deque<AbstractInsnNode> ahead = new ArrayDeque<>();
        for (AbstractInsnNode step : method.instructions) {
            if (critical.contains(keyOf(step))) ahead.add(step.getNext());
        }
        while (!ahead.isEmpty()) {
            AbstractInsnNode step = ahead.remove();
            if (!visited.add(step)) continue;
            if (critical.contains(keyOf(step)) || fast.contains(keyOf(step))) found.add(step);
            if (canSuspend(step, method.instructions)) continue;
            ahead.addAll(Instrumenter.jumpTargets(step));
            if (fallsThrough(step.getOpcode())) ahead.add(step.getNext());
        }
        return found;
    }

    /** ART reads these only with the retention that they have in the platform. */
    private static boolean has(List<AnnotationNode> annotations, String name) {
        return annotations != null && annotations.stream().anyMatch(each -> each.desc.equals("Ldalvik/annotation/optimization/" + name + ";"));
    }

    private static String keyOf(AbstractInsnNode step) {
        if (!(step instanceof MethodInsnNode)) return "";
        MethodInsnNode call = (MethodInsnNode) step;
        return call.owner + "." + call.name + call.desc;
    }

    private static boolean canSuspend(AbstractInsnNode step, InsnList code) {
        int opcode = step.getOpcode();
        boolean goesBack = Instrumenter.jumpTargets(step).stream().anyMatch(label -> code.indexOf(label) < code.indexOf(step));
        return goesBack || opcode >= INVOKEVIRTUAL && opcode <= ANEWARRAY || opcode == MULTIANEWARRAY || opcode == MONITORENTER;
    }

    private static boolean fallsThrough(int opcode) {
        return opcode != GOTO && opcode != ATHROW && !(opcode >= TABLESWITCH && opcode <= RETURN);
    }
}
