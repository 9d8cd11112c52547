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

    /** On every path to them. Where only some paths have none, a GC could hide on the others. */
    Set<AbstractInsnNode> withNoSuspendPointBefore(MethodNode method) {
        if (critical.isEmpty()) return new HashSet<>();
        Deque<AbstractInsnNode> afterCritical = new ArrayDeque<>();
        Deque<AbstractInsnNode> afterOthers = new ArrayDeque<>();
        for (AbstractInsnNode step : method.instructions) {
            if (step.getPrevious() == null) afterOthers.add(step);
            if (canSuspend(step, method.instructions)) addSuccessors(step, critical.contains(keyOf(step)) ? afterCritical : afterOthers);
        }
        for (TryCatchBlockNode block : method.tryCatchBlocks) afterOthers.add(block.handler);
        Set<AbstractInsnNode> found = nextNativeCalls(afterCritical, method);
        if (!found.isEmpty()) found.removeAll(nextNativeCalls(afterOthers, method));
        return found;
    }

    private Set<AbstractInsnNode> nextNativeCalls(Deque<AbstractInsnNode> ahead, MethodNode method) {
        Set<AbstractInsnNode> found = new HashSet<>();
        Set<AbstractInsnNode> visited = new HashSet<>();
        while (!ahead.isEmpty()) {
            AbstractInsnNode step = ahead.remove();
            if (!visited.add(step)) continue;
            if (critical.contains(keyOf(step)) || fast.contains(keyOf(step))) found.add(step);
            if (!canSuspend(step, method.instructions)) addSuccessors(step, ahead);
        }
        return found;
    }

    private static void addSuccessors(AbstractInsnNode step, Deque<AbstractInsnNode> to) {
        to.addAll(Instrumenter.jumpTargets(step));
        if (fallsThrough(step.getOpcode()) && step.getNext() != null) to.add(step.getNext());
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
