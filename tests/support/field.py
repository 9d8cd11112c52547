"""One build that stands in for every framework's API, and makes the mistake that an option names.

`SOUND` widens the sample. `MISTAKES` is applied after it. All of it is model-written.
"""

from tests.support.frameworks import framework
from tests.support.project import Project

CURRENT = "Listener current = listener;"
DISPATCH = "jobject result = (*env)->CallObjectMethod(env, hook->hooked"
UNBOX = "return unbox(env, hook->shorty[0], result);"
BOX = "const struct Box* box = box_for(letter);"
SWITCH = "*entry_of(hook->target) = to_hooker ? hook->trampoline : hook->original_entry;"
INITIALISE = "Class.forName(victim.getName(), true, victim.getClassLoader());"
PREPARE = "handle = Art.prepare(this, target, hooker);"
NATIVES = """
#define FIELD(name, ...) \\
  JNIEXPORT void Java_arthook_sample_Field_##name(JNIEnv* env, jclass field, __VA_ARGS__)
static const char* mistake = "";
int makes(const char* name) { return !strcmp(mistake, name); }
static int is_proxy;
FIELD(expectProxy, jboolean is) { is_proxy = is && !makes("proxy-as-ordinary"); }
JNIEXPORT jlong Java_arthook_sample_Field_address(JNIEnv* env, jclass field, jobject method) {
  return (jlong)method_of(env, method);
}
FIELD(choose, jstring name) { mistake = (*env)->GetStringUTFChars(env, name, NULL); }
FIELD(disguise, jlong handle) {
  Hook* hook = (Hook*)handle;
  hook->disguised = !is_proxy && !(hook->target->flags & IS_NATIVE);
}
FIELD(followJniEntry, jobject target, jobject backup) {
  ArtMethod *from = method_of(env, target), *to = method_of(env, backup);
  if (to->flags & IS_NATIVE) entry_of(to)[-1] = entry_of(from)[-1];
}
FIELD(deoptimise, jobject member) {
  ArtMethod* method = method_of(env, member);
  method->flags |= DO_NOT_COMPILE;
  *entry_of(method) = interpreter;
}
// An intrinsic keeps its number in the bits of other flags.
static uint32_t plain(uint32_t flags) {
  return flags & 0x80000000 ? flags & 0x007fffff : flags;
}
"""
SOUND = {
    "sample": {"int is_static;": "int is_static, disguised; void *data, *original_data;"},
    "methods": {
        "// Compiled code belongs": f"{NATIVES}// Compiled code belongs",
        "if (is_in_libart(*entry_of(method))) return": "if (is_proxy) return",
        # A proxy method's signature is that of the interface's, which it points to.
        "hooker_slot), hook->target,": """hooker_slot),
            is_proxy ? entry_of(hook->target)[-1] : (void*)hook->target,""",
        "(copy->flags & ~(": "(plain(copy->flags) & ~(",
        "(hook->target->flags & ~INTER": "(plain(hook->target->flags) & ~INTER",
        "entry_of(hooker)[-1] =": """hook->disguised = 0;
            hook->original_data = entry_of(hook->target)[-1];
            hook->data = entry_of(hooker)[-1] =""",
        SWITCH: f"""{SWITCH}
            if (hook->disguised) {{
              hook->target->flags = (hook->target->flags & ~IS_NATIVE) | (to_hooker * IS_NATIVE);
              entry_of(hook->target)[-1] = to_hooker ? hook->data : hook->original_data;
            }}""",
    },
    "bridge": {
        "static jclass object_type;": "static jclass object_type; int makes(const char*);",
        "jmethodID value_of, value;": "jmethodID value_of, value, make;",
        "box->value = ": """char made[] = {'(', *box->letter, ')', 'V', 0};
            box->make = (*env)->GetMethodID(env, box->type, "<init>", made); box->value = """,
        "(*env)->CallStaticObjectMethodA(env, box->type, box->value_of, &value)": """
            makes("boxes-with-value-of")
            ? (*env)->CallStaticObjectMethodA(env, box->type, box->value_of, &value)
            : (*env)->NewObjectA(env, box->type, box->make, &value)""",
    },
    "Hooks": {"Backup.start();": "Backup.start(); Field.choose(Mistake.CHOSEN);"},
    "Hooked": {
        "private final long handle;": """private final long handle;
            private final Member target; private final Method original;""",
        INITIALISE: f'if (Mistake.is("initialises-class")) {INITIALISE}',
        "Guard.COPYING.hold();": """Field.expectProxy(Proxy.isProxyClass(victim));
            Guard.COPYING.hold();""",
        PREPARE: f"""{PREPARE}
            if (Field.needsDisguise(target)) Field.disguise(handle);
            original = backupSlot;
            this.target = Mistake.is("weak-registry") ? null : target;
            if (this.target != null) Field.BACKUPS.put(Field.address(target), original);""",
        CURRENT: f"""{CURRENT}
            if (target != null && !Mistake.is("stale-jni-entry")) {{
                Field.followJniEntry(target, original);
            }}
            if (current instanceof Field.Around) {{
                return ((Field.Around) current).body.call(receiver, arguments);
            }}""",
    },
}
MISTAKES = {
    "Hooks": {
        "= new HashMap<>();": """= Mistake.is("weak-registry")
            ? new java.util.WeakHashMap<>() : new HashMap<>();""",
        "hooked = new Hooked(target);": "Mistake.onHooking(target); hooked = new Hooked(target);",
    },
    "Hooked": {
        "private volatile Listener listener;": """private volatile Listener listener;
            private static final ThreadLocal<Object[]> FRAME = new ThreadLocal<>();
            private static Object[] chain;
            private static final Object[] RECENT = new Object[1000];
            private static int calls;
            private final java.util.List<Listener> past = new java.util.ArrayList<>();""",
        "listener = next;": """if (Mistake.is("keeps-callbacks")) past.add(next);
            if (listener == null || !Mistake.is("rehook-old-listener")) listener = next;""",
        "current.before(receiver, arguments);": """
            if (Mistake.is("reentrant-scratch")) FRAME.set(arguments);
            current.before(receiver, arguments);
            if (Mistake.is("reentrant-scratch")) arguments = FRAME.get();""",
        "if (current instanceof": """
            if (Mistake.is("object-per-call")) chain = new Object[] {chain};
            if (Mistake.is("ok-recent-arguments")) RECENT[calls++ % RECENT.length] = arguments;
            if (Mistake.is("loads-classes-in-dispatch")) {
                Hooked.class.getClassLoader().loadClass("arthook.sample.Listener");
            }
            if (current instanceof""",
    },
    "Backup": {
        "method = slot;": """method = slot;
            if (Mistake.is("backup-outside-heap")) Art.moveOutOfHeap(slot);""",
        "Art.copy(target, slot);": """Art.copy(target, slot);
            boolean isNative = java.lang.reflect.Modifier.isNative(target.getModifiers());
            if (Mistake.is(isNative ? "native-runs-as-target" : "intrinsic-stays-compilable")) {
                Art.runAsTarget(target, slot);
            }""",
    },
    "methods": {
        "*entry_of(copy) = lasting_entry(copy);": """
            int keeps = copy->flags & IS_NATIVE
                ? makes("native-runs-as-target") : makes("backup-keeps-jit-code");
            if (!keeps) *entry_of(copy) = lasting_entry(copy);""",
        "char pause;": """char pause;
            int is_intrinsic = hook->target->flags >> 31;""",
        "((void (*)(void*))art_symbol": """
            if (is_intrinsic && makes("intrinsic-stays-compilable")) {
              hook->target->flags &= ~DO_NOT_COMPILE;
            }
            ((void (*)(void*))art_symbol""",
        "if (unused == end) {": 'if (makes("stub-pool") ? !end : unused == end) {',
        "hook->hooked = (*env)->NewGlobalRef(env, hooked);": """
            hook->hooked = makes("weak-registry")
                ? (*env)->NewWeakGlobalRef(env, hooked) : (*env)->NewGlobalRef(env, hooked);""",
        "& ~INTERPRETER_SHORTCUT)": """
            & ~(makes("interpreter-shortcut") ? 0 : INTERPRETER_SHORTCUT))""",
        "char scope;": """char scope;
            if (makes("page-per-cycle")) *(volatile char*)mmap(NULL, 4096, 3, 0x22, -1, 0) = 1;""",
        "hook->trampoline = stub(hooker, generic_jni);": """
            hook->trampoline = stub(hooker, generic_jni);
            // As an inline hook of shared code does, which does not ask whose call it is.
            void** next = entry_of((ArtMethod*)((char*)hook->target + method_bytes));
            if (makes("hooks-shared-code") && *next == *entry_of(hook->target)
                && !is_in_libart(*next)) *next = hook->trampoline;""",
    },
    "bridge": {
        "jobjectArray arguments = ": """int has_long = 0;
            if (!hook->is_static && makes("instance-stack-index")) va_arg(stack, jlong);
            if (makes("stack-one-slot-off")) va_arg(stack, jlong);
            jobjectArray arguments = """,
        "if (is_real && reals_used < COUNT(reals)) {": """
            int is_on_stack = is_real ? reals_used >= COUNT(reals) : words_used >= COUNT(words);
            if (is_real && makes("floats-in-core-registers")) is_real = 0;
            if (is_real && reals_used < COUNT(reals)) {
              if (makes("floats-advance-index")) words_used++;""",
        BOX: f"""{BOX}
            if (letter == 'Z' && makes("boolean-inverted")) value.z = !value.z;
            if (box && is_on_stack && has_long && makes("stack-ignores-wides")) value.j >>= 32;
            if (letter == 'J' && i == 1 && has_long && count == 2
                && makes("second-of-two-longs")) value.j = (uint32_t)value.j;
            has_long |= letter == 'J';
            if (!box && makes("weak-ref-per-argument")) (*env)->NewWeakGlobalRef(env, value.l);""",
        DISPATCH: f"""int locks = hook->target->flags & 0x20020 && makes("monitor-on-throw");
            if (locks) (*env)->MonitorEnter(env, self);
            if (makes("global-ref-per-call")) arguments = (*env)->NewGlobalRef(env, arguments);
            if (makes("malloc-per-call")) *(volatile char*)malloc(16) = 1;
            {DISPATCH}""",
        UNBOX: f"""if (locks && !(*env)->ExceptionCheck(env)) (*env)->MonitorExit(env, self);
            if ((*env)->ExceptionCheck(env) && makes("malloc-per-throw")) {{
              *(volatile char*)malloc(16) = 1;
            }}
            {UNBOX}""",
    },
}
# Gives each built-in adapter the option that names a mistake.
PLUGIN = """
    from dataclasses import replace
    from pytest_arthook.builds import adapters

    def arthook_adapters():
        return [replace(each, options=("mistake",)) for each in adapters.arthook_adapters()]
"""


def field_aar():
    edits = {stem: {**SOUND.get(stem, {}), **MISTAKES.get(stem, {})} for stem in SOUND | MISTAKES}
    return framework("rooted", "field", "field_apis", **edits)


def run_each(folder, device, runs):
    """Each run is an adapter, a mistake or "none", and a scenario. One lab serves for them all."""
    project, aar = Project(folder / "project"), field_aar()
    project.write("plugin.py", PLUGIN)
    builds = dict.fromkeys(f"b={aar}[adapter={each[0]},mistake={each[1]}]" for each in runs)
    names = {
        run: f"test_scenario[{run[2]}-{device}-b+adapter={run[0]}+mistake={run[1]}]" for run in runs
    }
    project.write(
        "choose.py",
        f"""
        def pytest_collection_modifyitems(items):
            items[:] = [each for each in items if each.name in {set(names.values())}]
        """,
    )
    words = ("-p", "choose", "--arthook-plugin=plugin.py", f"--device={device}")
    ended = project.pytest(
        "--pyargs", "pytest_arthook.suite", *words, *(f"--build={each}" for each in builds)
    )
    assert project.end_leftovers() == []
    assert len(ended.results) == len(names), ended
    return {run: ended.results[name] for run, name in names.items()}
