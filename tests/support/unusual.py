"""Builds that do their work in generated code, on other threads, in a first hook or amid a GC.

Each is the sound sample with a few edits. They are model-written.
"""

from tests.support.frameworks import framework
from tests.support.seeded import (
    BEFORE,
    C_FIELDS,
    CURRENT,
    DISABLE,
    DISPATCH,
    FIELDS,
    INVOKE,
    Seeded,
)

GLOBALS = "JavaVM* vm;"
ENABLE = "Art.redirect(handle, true);"
ART = "private Art() {}"
FAST = "@dalvik.annotation.optimization.FastNative"
CRITICAL = "@dalvik.annotation.optimization.CriticalNative"
RETHROW = "throw thrown.getCause();"
PAUSE = "char pause;"
WORKER = """static final java.util.concurrent.ExecutorService WORKER =
    java.util.concurrent.Executors.newSingleThreadExecutor(job -> {
        Thread thread = new Thread(job, "sample-worker");
        thread.setDaemon(true);
        return thread;
    });"""
KEEPS_TARGET = {
    "final Method method;": "final Method method; private final Member target;",
    "method = slot;": "method = slot; this.target = target;",
}
X86_STUB = (
    "struct { uint8_t code[16]; void *value, *next; } made = "
    "{{0x48, 0x8b, 0x3d, 9, 0, 0, 0, 0xff, 0x25, 11}, value, next};"
)
# mov r11, [slot]; mov rdi, [value]; mov [r11], rdi; mov rdi, [r11]; jmp [next]
THROUGH_A_SHARED_SLOT = """static void* slot;
  struct { uint8_t code[32]; void *value, *next, *slot; } made = {
    {0x4c, 0x8b, 0x1d, 41, 0, 0, 0, 0x48, 0x8b, 0x3d, 18, 0, 0, 0,
     0x49, 0x89, 0x3b, 0x49, 0x8b, 0x3b, 0xff, 0x25, 14}, value, next, &slot};"""
JNI_STUB = "entry_of(hooker)[-1] = stub(hook, bridge_for(hook));"
KEEPS_STUB = {JNI_STUB: f"hook->stub = {JNI_STUB}"}
HAS_STUB = {"char shorty[257];": "char shorty[257]; void* volatile* stub; uint64_t sum;"}


def _fault(rival, stage, place, overlays=(), **edits):
    return Seeded(rival, "static", stage, place, edits, overlays)


FAULTS = {
    "every stub passes its hook through one slot": _fault(
        "call-other",
        "call",
        "victim",
        methods={X86_STUB: THROUGH_A_SHARED_SLOT, "STUB_BYTES = 64": "STUB_BYTES = 128"},
    ),
    "an unhook wipes a stub that a caller is in": _fault(
        "unhook",
        "call",
        "victim",
        methods={
            **KEEPS_STUB,
            PAUSE: f"hook->stub[3] = to_hooker ? bridge_for(hook) : NULL; {PAUSE}",
        },
        sample=HAS_STUB,
    ),
    "a worker makes a hook live before its listener": _fault(
        "call",
        "install",
        "lambda$enable$1",
        Hooked={
            FIELDS: FIELDS + WORKER,
            "listener = next;": "",
            ENABLE: f"""java.util.concurrent.CompletableFuture.runAsync(
                () -> {{ {ENABLE} listener = next; }}, WORKER).join();""",
        },
    ),
    "a removal blinks in code that a worker runs before it, ever more often": _fault(
        "call",
        "remove",
        "blink",
        Hooked={
            FIELDS: f"""{FIELDS} {WORKER} static int removals;
            final Listener[] box = new Listener[1];
            static void blink(Listener[] box) {{
                Listener kept = box[0];
                box[0] = null;
                Thread.yield();
                box[0] = kept;
            }}""",
            "listener = next;": "box[0] = next;",
            CURRENT: "Listener current = box[0];",
            DISABLE: f"""java.util.concurrent.CompletableFuture.runAsync(() -> {{
                for (int left = ++removals; left > 0; left--) blink(new Listener[1]);
            }}, WORKER).join();
            blink(box); {DISABLE}""",
        },
    ),
    "a thread of C's spoils an entry point for a moment": _fault(
        "call",
        "remove",
        "blink",
        methods={
            "NATIVE(void, redirect,": """
            int pthread_create(long*, void*, void* (*)(void*), void*), pthread_join(long, void**);
            static void* blink(void* entry) {
              void* was = *(void* volatile*)entry;
              *(void* volatile*)entry = (void*)16;
              *(void* volatile*)entry = was;
              return NULL;
            }
            NATIVE(void, redirect,""",
            PAUSE: f"""long thread;
            if (!to_hooker && !pthread_create(&thread, 0, blink, entry_of(hook->target))) {{
              pthread_join(thread, 0);
            }} {PAUSE}""",
        },
    ),
    "a table in C is called ready before it is made": _fault(
        "hook",
        "install",
        "Java_arthook_sample_Art_count",
        Art={ART: "static native void count(int by);"},
        Hooks={
            "public static synchronized void hook(": """
            public static void hook(Member target, Listener listener)
                    throws ClassNotFoundException {
                Art.count(1);
                hookLocked(target, listener);
            }
            private static synchronized void hookLocked("""
        },
        methods={
            GLOBALS: f"""{GLOBALS} NATIVE(void, count, jint by) {{
              static volatile int is_ready;
              static int* volatile table;
              if (!is_ready) is_ready = 1, table = malloc(64);
              *table = by;
            }}"""
        },
    ),
    "a table of listeners is published before it is filled": _fault(
        "call-other",
        "install",
        "enable",
        Hooked={
            FIELDS: f"""{FIELDS} static volatile Listener[] table = new Listener[0];
            final int index = table.length;""",
            "listener = next;": """Listener[] old = table;
            table = new Listener[Math.max(old.length, index + 1)];
            System.arraycopy(old, 0, table, 0, old.length);
            table[index] = next;""",
            CURRENT: "Listener current = table[index];",
        },
    ),
    "what was thrown waits in a field that each call clears": _fault(
        "call",
        "call",
        "dispatch",
        Hooked={
            FIELDS: f"{FIELDS} private Throwable pending;",
            BEFORE: f"pending = null; {BEFORE}",
            RETHROW: "pending = thrown.getCause(); throw pending;",
        },
    ),
    "a throw reads the listener again after an unhook": _fault(
        "unhook",
        "call",
        "dispatch",
        Hooked={
            FIELDS: f"{FIELDS} private volatile Object live;",
            ENABLE: f"live = this; {ENABLE}",
            DISABLE: f"live = null; {DISABLE}",
            RETHROW: f"if (live != null) live.hashCode(); {RETHROW}",
        },
    ),
    "two class pointers are compared with no barrier": _fault(
        "mid-gc",
        "call",
        "call",
        ("optimization",),
        Art={ART: f"{FAST} static native boolean agree(Member target, Method backup);"},
        methods={
            "NATIVE(void, refresh,": """NATIVE(jboolean, agree, jobject target, jobject backup) {
              ArtMethod *first = method_of(env, target), *second = method_of(env, backup);
              return first->declaring_class == second->declaring_class;
            }
            NATIVE(void, refresh,"""
        },
        Backup={
            **KEEPS_TARGET,
            INVOKE: f"if (!Art.agree(target, method)) throw new IllegalStateException(); {INVOKE}",
        },
    ),
    "a removal copies a class pointer with no barrier": _fault(
        "mid-gc",
        "remove",
        "renew",
        ("optimization",),
        Art={"public static native void refresh(": f"{FAST} public static native void refresh("},
        Backup={
            **KEEPS_TARGET,
            "static void start() {}": "static void start() {} "
            "void renew() { Art.refresh(target, method); }",
        },
        Hooked={DISABLE: f"{DISABLE} backup.renew();"},
    ),
}

SOUND = {
    "a worker installs each hook": {
        "Hooks": {
            "private Hooks() {}": WORKER,
            "hooked = new Hooked(target);": """
            Class.forName(target.getDeclaringClass().getName(), true,
                target.getDeclaringClass().getClassLoader());
            hooked = java.util.concurrent.CompletableFuture.supplyAsync(() -> {
                try { return new Hooked(target); }
                catch (ClassNotFoundException gone) { throw new IllegalStateException(gone); }
            }, WORKER).join();""",
        }
    },
    "a seqlock guards the listener": {
        "Hooked": {
            FIELDS: f"{FIELDS} private volatile int version;",
            "listener = next;": "version++; listener = null; listener = next; version++;",
            CURRENT: """Listener current;
            for (int seen = version; ; seen = version) {
                current = listener;
                if (seen % 2 == 0 && seen == version) break;
            }""",
        }
    },
    "a worker finishes an unhook later": {
        "Hooked": {
            FIELDS: f"{FIELDS} {WORKER} private volatile boolean isOff;",
            ENABLE: f"isOff = false; {ENABLE}",
            DISABLE: f"""isOff = true;
            WORKER.execute(() -> {{ synchronized (Hooks.class) {{ if (isOff) {DISABLE} }}
                Thread.yield(); }});""",
            BEFORE: "if (isOff) current = PASSIVE; " + BEFORE,
            "void enable(": """static final Listener PASSIVE = new Listener() {
                public void before(Object receiver, Object[] arguments) {}
                public Object after(Object result) { return result; }
            };
            void enable(""",
        }
    },
    "a stub is copied from the last, and checked on each call": {
        "methods": {
            "char* code = memcpy(": """static char* last;
            if (last) memcpy(made.code, last, sizeof made.code);
            char* code = last = memcpy(""",
            JNI_STUB: f"hook->stub = {JNI_STUB} hook->sum = *(uint64_t*)hook->stub;",
        },
        "bridge": {
            C_FIELDS: f"{C_FIELDS} void abort(void);",
            DISPATCH: f"if (*(volatile uint64_t*)hook->stub != hook->sum) abort(); {DISPATCH}",
        },
        "sample": HAS_STUB,
    },
    "an installation unmaps a page amid its stubs": {
        "methods": {
            "if (unused == end) {": """int munmap(void*, size_t);
            static char* spare;
            if (spare) munmap(spare, 4096);
            if (unused != end || !end) {""",
            "mmap(NULL, STUB_PAGE_BYTES, 7, 0x22, -1, 0);": """
            4096 + (spare = mmap(NULL, 2 * 4096, 7, 0x22, -1, 0));""",
        }
    },
    "each stub has a page that is never both writable and executable": {
        "methods": {
            "if (unused == end) {": "if (unused != end || !end) {",
            "mmap(NULL, STUB_PAGE_BYTES, 7,": "mmap(NULL, 4096, 3,",
            "unused += STUB_BYTES;": "int mprotect(void*, size_t, int); mprotect(unused, 4096, 5);",
        }
    },
}


def sound(name):
    return framework("rooted", **SOUND[name])


def refreshes_through_a_barrier():
    """Where no GC can begin, and with the class's address as it is now."""
    return framework(
        "rooted",
        "optimization",
        "raw_address",
        Art={"public static native void refresh(": f"{FAST} public static native void refresh("},
        Backup={**KEEPS_TARGET, INVOKE: f"Art.refresh(target, method); {INVOKE}"},
        methods={
            GLOBALS: f"{GLOBALS} uintptr_t raw_of(JNIEnv*, jobject); static jfieldID owner;",
            "start_bridge(env);": """start_bridge(env);
            owner = (*env)->GetFieldID(env, (*env)->FindClass(env, "java/lang/reflect/Executable"),
                "declaringClass", "Ljava/lang/Class;");""",
            "*from = method_of(env, target), ": "",
            "from->declaring_class;": "raw_of(env, (*env)->GetObjectField(env, target, owner));",
            "find_entry_points(env, entry,": "raw_of(env, NULL); find_entry_points(env, entry,",
        },
    )


def passes_a_class_between_critical_calls(between):
    """`between` is the Java that runs while the class's address is in a local."""
    return framework(
        "rooted",
        "optimization",
        Art={
            ART: f"""{CRITICAL} static native int load(long method);
            {CRITICAL} static native void verify(long method, int address);
            static native long addressOf(Member method);"""
        },
        methods={
            "NATIVE(void, refresh,": """void abort(void);
            NATIVE(jlong, addressOf, jobject method) { return (jlong)method_of(env, method); }
            static jint load(ArtMethod* method) { return method->declaring_class; }
            static void verify(ArtMethod* method, jint was) { if (load(method) != was) abort(); }
            void bind_critical(JNIEnv* env, jclass art) {
              JNINativeMethod both[] = {{"load", "(J)I", load}, {"verify", "(JI)V", verify}};
              (*env)->RegisterNatives(env, art, both, 2);
            }
            NATIVE(void, refresh,""",
            "start_bridge(env);": "void bind_critical(JNIEnv*, jclass); bind_critical(env, art);"
            "start_bridge(env);",
        },
        Backup={
            "final Method method;": "final Method method; private final long address;",
            "method = slot;": "method = slot; address = Art.addressOf(target);",
            INVOKE: f"int type = Art.load(address); {between} Art.verify(address, type); {INVOKE}",
        },
    )
