"""The sound sample with one mistake each, of the kinds that real frameworks make. Model-written."""

from dataclasses import dataclass, field

from tests.support.frameworks import framework

BEFORE = "current.before(receiver, arguments);"
CURRENT = "Listener current = listener;"
RETURN = "return current.after(backup.call(receiver, arguments));"
INVOKE = "return method.invoke(receiver, arguments);"
HOLD = "CallGuard.GUARD.hold();"
RELEASE = "CallGuard.GUARD.release();"
FIELDS = "private final long handle;"
DISABLE = "Art.redirect(handle, false);"
DISPATCH = "jobject result = (*env)->CallObjectMethod(env, hook->hooked"
BOX = "const struct Box* box = box_for(letter);"
C_FIELDS = "static jclass object_type;"
UNLOCKED = {"synchronized void hook(": "void hook("}
SPOILS = """ArtMethod* volatile last_hooker;
static volatile uint32_t kept;
NATIVE(void, spoil, jboolean spoils) {
  if (spoils) kept = last_hooker->declaring_class;
  ((volatile ArtMethod*)last_hooker)->declaring_class = spoils ? 16 : kept;
}
JavaVM* vm;"""
KEEPS_HOOKER = {
    "JavaVM* vm;": SPOILS,
    "hook->trampoline =": "last_hooker = hooker; hook->trampoline =",
}


@dataclass
class Seeded:
    rival: str
    victim: str
    stage: str
    # A function with a site in the window.
    place: str
    edits: dict
    overlays: tuple = field(default=())

    @property
    def aar(self):
        return framework("rooted", *self.overlays, **self.edits)

    @property
    def words(self):
        return f"--rival={self.rival}", f"--victim={self.victim}", f"--stage={self.stage}"


def guarded_only(condition, counter):
    """`sample:fixed`, with a guard for only some of its calls."""
    edits = {
        "private final Member target;": f"private final Member target; {counter}",
        HOLD: f"boolean guarded = {condition}; if (guarded) {HOLD}",
        RELEASE: f"if (guarded) {RELEASE}",
    }
    return framework("fixed", Backup=edits)


def crossed_locks(takes_the_second):
    """A call holds one lock and then wants another, and an unhook takes them the other way."""
    lock = "final Lock {} = new ReentrantLock();"
    edits = {
        "import java.lang.reflect.Proxy;": "import java.lang.reflect.Proxy;"
        "import java.util.concurrent.locks.*;",
        FIELDS: FIELDS + lock.format("first") + lock.format("second"),
        RETURN: f"""first.lock();
            try {{ {RETURN} }}
            finally {{ if ({takes_the_second}) second.unlock(); first.unlock(); }}""",
        DISABLE: f"second.lock(); first.lock(); {DISABLE} first.unlock(); second.unlock();",
        "void enable(": "boolean locksSecond() { second.lock(); return true; } void enable(",
    }
    return framework("rooted", Hooked=edits)


def _raw(victim, place, **edits):
    return Seeded("gc", victim, "call", place, edits, ("raw_address",))


def _race(rival, place, stage="call", overlays=(), **edits):
    return Seeded(rival, "static", stage, place, edits, overlays)


SEEDED = {
    "java-raw-receiver": _raw(
        "instance",
        "dispatch",
        Hooked={
            BEFORE: f"long self = Raw.addressOf(receiver); {BEFORE} receiver = Raw.objectAt(self);"
        },
    ),
    "java-raw-result": _raw(
        "object-result",
        "dispatch",
        Hooked={
            RETURN: """Object result = backup.call(receiver, arguments);
            if (result instanceof Number || result == null) return current.after(result);
            long saved = Raw.addressOf(result);
            Object replaced = current.after(result);
            return replaced == result ? Raw.objectAt(saved) : replaced;"""
        },
    ),
    "native-raw-jni": _raw(
        "static",
        "call",
        bridge={
            C_FIELDS: f"{C_FIELDS} uintptr_t raw_of(JNIEnv*, jobject);"
            "jobject reference_to(JNIEnv*, uintptr_t);",
            "for (size_t i = 0;": "uintptr_t raw = raw_of(env, arguments); for (size_t i = 0;",
            DISPATCH: f"arguments = reference_to(env, raw); {DISPATCH}",
        },
    ),
    "ctor-window": Seeded(
        "gc",
        "constructor",
        "call",
        "call",
        {
            "Backup": {
                "final Method method;": "final Method method; private final Member constructor;",
                "method = slot;": """method = slot;
                constructor = target instanceof Method ? null : target;
                if (constructor != null) Art.moveOutOfHeap(slot);""",
                INVOKE: f"if (constructor != null) Art.refresh(constructor, method); {INVOKE}",
            }
        },
    ),
    "a GC between a load and a store": _race(
        "gc",
        "Java_arthook_sample_Art_refresh",
        Backup={
            "final Method method;": "final Method method; private final Member target;",
            "method = slot;": "method = slot; this.target = target;",
            INVOKE: f"Art.refresh(target, method); {INVOKE}",
        },
    ),
    "unhook-toctou": _race(
        "unhook",
        "dispatch",
        Hooked={
            "Art.redirect(handle, false);": "listener = null; Art.redirect(handle, false);",
            CURRENT: f"if (listener == null) return backup.call(receiver, arguments); {CURRENT}",
        },
    ),
    "a pointer checked and read again in C": _race(
        "unhook",
        "call",
        methods={
            "JavaVM* vm;": "JavaVM* vm; volatile Hook* volatile live;",
            "char scope;": "char scope; live = to_hooker ? hook : NULL;",
        },
        bridge={
            C_FIELDS: f"{C_FIELDS} extern volatile Hook* volatile live;",
            DISPATCH: f"if (live) (void)live->is_static; {DISPATCH}",
        },
    ),
    "arguments kept in a field": _race(
        "call",
        "dispatch",
        Hooked={
            FIELDS: f"{FIELDS} private Object[] kept;",
            CURRENT: f"kept = arguments; arguments = kept; {CURRENT}",
        },
    ),
    "an argument kept in a C global": _race(
        "call",
        "call",
        bridge={BOX: f"static volatile jlong kept; kept = value.j; value.j = kept; {BOX}"},
    ),
    "live before its listener is stored": _race(
        "call",
        "enable",
        "install",
        Hooked={
            "listener = next;": "",
            "Art.redirect(handle, true);": "Art.redirect(handle, true); listener = next;",
        },
    ),
    "one lock around every call": _race(
        "call", "original", Hooked={"Object dispatch(": "synchronized Object dispatch("}
    ),
    "a pending hook kept in a field": _race(
        "hook",
        "hook",
        "install",
        Hooks={
            **UNLOCKED,
            "private Hooks() {}": "private static Hooked pending;",
            "hooked.enable(listener);": "pending = hooked; Thread.yield();"
            "pending.enable(listener); pending = null;",
        },
    ),
    "stubs handed out with no lock in C": _race(
        "hook", "Java_arthook_sample_Art_prepare", "install", Hooks=UNLOCKED
    ),
    "a frame that is spoilt for a while": _race(
        "stack",
        "dispatch",
        methods=KEEPS_HOOKER,
        Art={"private Art() {}": "static native void spoil(boolean spoils);"},
        Hooked={CURRENT: f"Art.spoil(true); Art.spoil(false); {CURRENT}"},
    ),
    "a frame that is spoilt in C": _race(
        "stack",
        "Java_arthook_sample_Art_spoil",
        methods=KEEPS_HOOKER,
        bridge={
            C_FIELDS: f"{C_FIELDS} NATIVE(void, spoil, jboolean);",
            DISPATCH: "Java_arthook_sample_Art_spoil(env, NULL, 1);"
            f"Java_arthook_sample_Art_spoil(env, NULL, 0); {DISPATCH}",
        },
    ),
    "a spin lock held in Java": _race(
        "suspend",
        "dispatch",
        overlays=("spin_lock", "optimization"),
        Hooked={CURRENT: f"Spin.lock(); Spin.unlock(); {CURRENT}"},
    ),
    "a spin lock held in C": _race(
        "suspend",
        "Java_arthook_sample_Spin_unlock",
        overlays=("spin_lock", "optimization"),
        Hooked={CURRENT: f"Spin.lock(); Spin.unlock(); {CURRENT}"},
    ),
}
