import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.Frame;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Names the local variable that each new object is first stored in, where a class file says. */
final class Variables extends SourceInterpreter {
    private Variables() {
        super(Opcodes.ASM9);
    }

    /** A copy of a value still comes from where the value was made. */
    @Override
    public SourceValue copyOperation(AbstractInsnNode step, SourceValue value) {
        return value;
    }

    static Map<AbstractInsnNode, String> ofAllocations(String owner, MethodNode method) throws AnalyzerException {
        Map<AbstractInsnNode, String> names = new HashMap<>();
        if (method.localVariables == null || method.localVariables.isEmpty()) return names;
        Frame<SourceValue>[] frames = new Analyzer<>(new Variables()).analyze(owner, method);
        for (int at = 0; at < frames.length; at++) {
            AbstractInsnNode step = method.instructions.get(at);
            if (frames[at] == null || step.getOpcode() != Opcodes.ASTORE) continue;
            String name = nameAt(method, ((VarInsnNode) step).var, at + 1);
            for (AbstractInsnNode source : frames[at].getStack(frames[at].getStackSize() - 1).insns) {
                if (source.getType() != AbstractInsnNode.METHOD_INSN) names.putIfAbsent(source, name);
            }
        }
        return names;
    }

    private static String nameAt(MethodNode method, int slot, int at) {
        for (LocalVariableNode variable : method.localVariables) {
            boolean inScope = method.instructions.indexOf(variable.start) <= at
                    && at <= method.instructions.indexOf(variable.end);
            if (variable.index == slot && inScope) return variable.name;
        }
        return null;
    }
}
