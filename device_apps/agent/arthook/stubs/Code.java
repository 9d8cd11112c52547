package arthook.stubs;

import java.util.ArrayList;
import java.util.List;

/**
 * One method's Dalvik instructions. A signature is a string of type letters, the result's first:
 * L is Object, [ is Object[] and the rest are the primitives' descriptors.
 */
final class Code {
    /** Stands for the index of a method, a type or the field, until the tables are sorted. */
    static final class Reference {
        final String owner;
        final String name;
        final String signature;

        Reference(String owner, String name, String signature) {
            this.owner = owner;
            this.name = name;
            this.signature = signature;
        }
    }

    static final Object ARRAY_TYPE = new Object();
    static final Object THE_FIELD = new Object();

    final List<Object> units = new ArrayList<>();
    final Reference method;
    final boolean isStatic;
    final int locals;
    int outs;

    /** The parameters are in the registers that follow the locals. */
    Code(Reference method, boolean isStatic, int locals) {
        this.method = method;
        this.isStatic = isStatic;
        this.locals = locals;
    }

    static int words(String letters) {
        int words = 0;
        for (char letter : letters.toCharArray()) words += letter == 'J' || letter == 'D' ? 2 : 1;
        return words;
    }

    int ins() {
        return words(method.signature.substring(1)) + (isStatic ? 0 : 1);
    }

    Code constant(int register, int value) { return add(0x13 | register << 8, value); }
    Code newArray(int register, int length) { return add(0x23 | register << 8 | length << 12, ARRAY_TYPE); }
    Code getElement(int value, int array, int index) { return add(0x46 | value << 8, array | index << 8); }
    Code putElement(int value, int array, int index) { return add(0x4d | value << 8, array | index << 8); }
    Code copy(int to, int from) { return add(0x08 | to << 8, from); }

    /** Calls the method {@code enter} of the class's field with the array in v1, into v0. */
    Code enter() {
        add(0x62, THE_FIELD);
        return invoke(0x74, new Reference(OneClassDex.INTERCEPTION, "enter", "L["), 0, 2).result('L', 0);
    }

    Code call(Reference callee, int firstRegister) {
        return invoke(0x77, callee, firstRegister, words(callee.signature.substring(1)));
    }

    Code callBoxes(String name, String signature, int firstRegister) {
        return call(new Reference("Larthook/stubs/Boxes;", name, signature), firstRegister);
    }

    Code box(char type, int from, int to) { return callBoxes("box", "L" + type, from).result('L', to); }
    Code unbox(char type, int from, int to) { return callBoxes("to" + type, type + "L", from).result(type, to); }
    Code result(char type, int register) { return type == 'V' ? this : add(0x0a + variant(type) | register << 8); }
    Code leave(char type, int register) { return type == 'V' ? add(0x0e) : add(0x0f + variant(type) | register << 8); }

    private Code invoke(int opcode, Reference callee, int firstRegister, int words) {
        outs = Math.max(outs, words);
        return add(opcode | words << 8, callee, firstRegister);
    }

    /** Each of these opcodes is followed by its wide form, and then by its form for objects. */
    private static int variant(char type) {
        return type == 'L' ? 2 : words(String.valueOf(type)) - 1;
    }

    private Code add(Object... more) {
        for (Object unit : more) units.add(unit);
        return this;
    }
}
