"""Built-in signatures, and users' own."""

from dataclasses import replace

import pytest
import tomli

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.diagnosis import BUILT_IN, DiagnosisRules, RunFacts
from pytest_arthook.crashes.model import Crash, Frame
from tests.crashes.samples import Entry, anr, java_crash, logcat, native_crash, read

RULES = DiagnosisRules.load()
WRITTEN = tomli.loads(BUILT_IN.read_text(encoding="utf-8"))


def frames(stack):
    """`function` is in libart; `@module` has no symbol."""
    return tuple(
        Frame(module=name[1:]) if name.startswith("@") else Frame("/lib64/libart.so", name)
        for name in stack.split(" < ")
    )


def java(stack):
    return tuple(Frame(symbol=name) for name in stack.split(" < "))


def crash(stack="unrelated", signal="SIGSEGV", **facts):
    return Crash("native", signal=signal, frames=frames(stack), **facts)


def aborted(message):
    return crash("abort", "SIGABRT", abort_message=message)


def thrown(exception, message, **facts):
    return Crash("java", exception=f"java.lang.{exception}", cause=message, **facts)


def name_of(crash, **context):
    diagnosis = RULES.diagnose(crash, **context)
    return diagnosis and diagnosis.name


def run_for(name):
    return RUNS.get(name) or RunFacts(rival="gc", has_references=name == "stale-raw-reference")


def in_moved(stack, field):
    """A read of a field at an address that a GC of Android 10 has emptied."""
    registers = {"x20": 0x12DC89C0, "x21": 0x13000000}
    return crash(stack, code="SEGV_ACCERR", fault_addr=0x12DC89C0 + field, registers=registers)


INVOKE = (
    "_jobject* art::InvokeMethod<(art::PointerSize)8>(_jobject*) < art::Method_invoke(_JNIEnv*)"
)
PIXEL = crash(
    "art::mirror::Class::GetDescriptor(std::__1::basic_string<char>*)"
    " < art::mirror::Class::PrettyDescriptor() < art::mirror::Class::PrettyClass()"
    " < art::ClassLinker::InitializeClass(art::Thread*, art::Handle<art::mirror::Class>, bool)"
    f" < art::ClassLinker::EnsureInitialized(art::Thread*) < {INVOKE}",
    fault_addr=0x10,
)
JIT, GC, MARK = "Jit thread pool", "HeapTaskDaemon", "art::gc::collector::Copying::Mark"
ELSEWHERE = {"frames": frames("@/lib64/libnotes.so")}
IN_PINE = "@/lib/libpine.so < art_quick_generic_jni_trampoline"
IN_APP = {"frames": frames("@/lib/libnotes.so < art_quick_generic_jni_trampoline")}
STORES = "artIsAssignableFromCode < art_quick_aput_obj"
NOT_MOVED = {"code": "SEGV_MAPERR"}
RUNS = {
    "live-before-it-is-whole": RunFacts(rival="call", stage="install"),
    "unhooked-between-check-and-use": RunFacts(rival="unhook"),
    "dispatch-calls-the-hooked-method": RunFacts(case="Integer.valueOf"),
    "backup-misses-register-natives": RunFacts(case="a native method registered after its hook"),
    "boolean-read-with-its-neighbours": RunFacts(case="static narrow types on the stack"),
}
LOADS = "java.lang.Runtime.loadLibrary0 < java.lang.System.loadLibrary"
FINDS = "java.lang.Class.forName"
BACKUP = "java.lang.reflect.Method.invoke < top.canyie.pine.Pine.callBackupMethod"
NULL_BACKUP = "invoke 'java.lang.reflect.Method.invoke(Object)' on a null object reference"
TRUE = "the callback's arguments: number 11 is true, not false"
# For each `when` in order: a crash that it matches, and a change after which it must not.
CASES = {
    "stale-declaring-class": [
        (PIXEL, {"frames": PIXEL.frames[:3]}),
        (in_moved(INVOKE, 0x70), {"registers": {}}),
        (
            crash(f"art::ClassLinker::EnsureInitialized < {INVOKE}"),
            {
                "frames": frames(
                    f"f < art::ArtMethod::Invoke < art::ClassLinker::InitializeClass < {INVOKE}"
                )
            },
        ),
        (crash("art::interpreter::DoCall<false, false>", fault_addr=0xC), {"fault_addr": 0xC0}),
        (
            crash("art::ClassLinker::ResolveType < Pine.callBackupMethod", fault_addr=0xC),
            {"frames": frames("@/lib/libnotes.so < Pine.callBackupMethod")},
        ),
    ],
    "stale-class-in-running-original": [
        (
            crash(f"MterpInvokeStatic < {INVOKE}"),
            {"frames": frames("MterpInvokeStatic < " * 12 + INVOKE)},
        ),
        (
            crash(
                "art::ArtMethod::GetDexFile < art::ReferenceMapVisitor::Visit < MarkCompact::Run"
            ),
            {"frames": frames("art::ArtMethod::GetDexFile")},
        ),
    ],
    "stale-class-in-stack-trace": [
        (
            crash("@/lib64/libart.so < art::Thread::InternalStackTraceToStackTraceElementArray()"),
            {"signal": "SIGABRT"},
        )
    ],
    "hook-not-refreshed-after-compaction": [
        (
            crash("artQuickGenericJniTrampoline", log=("frida", "Using CollectorTypeCMC GC.")),
            {"log": ("frida", "Explicit concurrent copying GC freed 3")},
        )
    ],
    "stale-class-in-native-method": [(in_moved("artQuickGenericJniTrampoline", 0x10), NOT_MOVED)],
    "trampoline-without-method-header": [
        (crash("art::CodeInfo::DecodeGcMasksOnly"), ELSEWHERE),
        (
            crash("art::ArtMethod::GetOatQuickMethodHeader < art::StackVisitor::WalkStack"),
            {
                "frames": frames(
                    "art::ArtMethod::GetOatQuickMethodHeader < art::FaultManager::Handle"
                )
            },
        ),
    ],
    "method-replaced-on-stack": [
        (aborted("Failed to find Dex offset for PC offset 0x4"), {"abort_message": "Failed"}),
        (crash("art::CodeInfoEncoding::Read < art::OatQuickMethodHeader::ToDexPc"), ELSEWHERE),
    ],
    "stale-root-in-copied-method": [
        (crash(f"{MARK} < art::ArtMethod::VisitRoots", thread=GC), {"frames": frames(MARK)}),
        (crash(MARK, thread=GC, log=("YAHFA",)), {"log": ()}),
    ],
    "backup-flagged-native": [
        (aborted("Check failed: exception != nullptr"), {"abort_message": "self != nullptr"})
    ],
    "unresolved-art-symbol": [
        (
            crash("@<unknown> < @/lib/libsandhook.so", fault_addr=0, registers={"rip": 0}),
            {"registers": {"rip": 0x7000}},
        ),
        (crash(fault_addr=0, log=("Failed to init lsplant",)), {"log": ()}),
    ],
    "jit-compiles-hooked-intrinsic": [(crash("art::Add(int)", thread=JIT), {"thread": "main"})],
    "stale-profiling-info": [
        (crash("art::ProfilingInfo::AddInvokeInfo"), ELSEWHERE),
        (
            crash("art::jit::JitCodeCache::IsMethodBeingCompiled", fault_addr=0x1001F),
            {"fault_addr": 8},
        ),
    ],
    "jit-code-freed-under-backup": [
        (
            crash("art::ArtMethod::PrettyMethod(bool)", log=("Do full code cache collection",)),
            {"log": ()},
        )
    ],
    "jump-into-data": [
        (
            crash("@[anon:dalvik-ref table] < @<anonymous:7f001000>", code="SEGV_ACCERR"),
            {"code": "SEGV_MAPERR"},
        )
    ],
    "forced-jit-compile": [
        (
            crash("art::jit::JitCompiler::CompileMethod < epic_compile"),
            {"frames": frames("art::jit::JitCompiler::CompileMethod")},
        )
    ],
    "bad-trampoline": [(crash("@[anon:pine codes]", "SIGILL"), {"signal": "SIGBUS"})],
    "bad-inline-patch": [
        (crash("art::Instrumentation::UpdateMethodsCode", "SIGILL"), {"signal": "SIGBUS"}),
        (
            replace(crash(signal="SIGILL"), frames=(Frame("libart.so", "art::Thread::Park", 12),)),
            {"frames": (Frame("libart.so", "art::Thread::Park", 120),)},
        ),
    ],
    "execute-only-code": [
        (
            crash("@/lib/libsandhook.so", cause="execute-only (no-read) memory"),
            {"cause": "stack overflow"},
        ),
        (crash(cause="execute-only (no-read) memory"), {"cause": "stack overflow"}),
    ],
    "method-id-is-an-index": [
        (crash("int Hook::IMember<int>::findOffset(int) < Hook::Flag::calOffset()"), ELSEWHERE)
    ],
    "weak-global-leak": [
        (crash(IN_PINE, "SIGABRT", abort_message="weak global reference table overflow"), IN_APP),
        (crash("art::JavaVMExt::AddWeakGlobalRef < epic_getobject"), ELSEWHERE),
    ],
    "global-reference-leak": [
        (crash(IN_PINE, "SIGABRT", abort_message="global reference table overflow"), IN_APP)
    ],
    "backup-resolved-again": [
        (thrown("NoSuchMethodError", "No static method backup(I)V"), {"cause": "No method f()"}),
        (
            thrown("IncompatibleClassChangeError", "f was expected to be of type static"),
            {"exception": "java.lang.Error"},
        ),
    ],
    "debugger-in-hooked-frame": [
        (aborted("JVMTI_ERROR_OPAQUE_FRAME"), {"abort_message": "JVMTI_ERROR_INTERNAL"})
    ],
    "page-size-assumed": [
        (crash(code="SEGV_ACCERR", log=("MProtect failed",), page_size=16384), {"page_size": None})
    ],
    "stale-raw-reference": [
        (in_moved(INVOKE, 4), NOT_MOVED),
        (in_moved(IN_PINE, 0), IN_APP),
        (crash(IN_PINE), IN_APP),
        (crash(f"{STORES} < Entry.handleBridge"), {"frames": frames(f"{STORES} < App.save")}),
    ],
    "live-before-it-is-whole": [
        (thrown("NullPointerException", "", thread="arthook-rival"), {"thread": "main"}),
        (
            crash(
                "art::JNI::FromReflectedMethod",
                "SIGABRT",
                abort_message="jlr_method == null",
                thread="arthook-rival",
            ),
            {"thread": "main"},
        ),
        (thrown("NullPointerException", NULL_BACKUP, thread="arthook-caller-1"), {"cause": ""}),
    ],
    "unhooked-between-check-and-use": [
        (thrown("NullPointerException", "", thread="main"), {"thread": "arthook-rival"}),
        (
            thrown(
                "ArrayIndexOutOfBoundsException", "length=0; index=0", frames=frames("P.handleCall")
            ),
            ELSEWHERE,
        ),
    ],
    "original-sees-another-caller": [
        (
            thrown(
                "UnsatisfiedLinkError", '"libn.so" not found', frames=java(f"{LOADS} < {BACKUP}")
            ),
            {"frames": java(f"{LOADS} < top.canyie.pine.Pine.initialize < {BACKUP}")},
        ),
        (
            thrown("ClassNotFoundException", "a.B", frames=java(f"{FINDS} < {FINDS} < {BACKUP}")),
            {"frames": java(f"{FINDS} < {BACKUP}")},
        ),
    ],
    "spin-lock-against-suspension": [
        (
            Crash("java", exception="hung", cause="a caller spins where ART cannot suspend it"),
            {"cause": "no progress"},
        )
    ],
    "dispatch-calls-the-hooked-method": [
        (thrown("StackOverflowError", ""), {"exception": "java.lang.Error"})
    ],
    "backup-misses-register-natives": [
        (thrown("UnsatisfiedLinkError", "No implementation found"), {"cause": "dlopen failed"})
    ],
    "boolean-read-with-its-neighbours": [
        (
            Crash("java", exception="wrong-value", cause=TRUE),
            {"cause": f"{TRUE}; number 12 is false, not true"},
        )
    ],
    "stale-class-or-object": [
        (in_moved("MterpCheckCast", 4), {"fault_addr": 0x7F12DC89C4}),
        (crash(INVOKE), {"signal": "SIGFPE"}),
        (crash("art::gc::collector::MarkCompact::ScanObject"), ELSEWHERE),
    ],
}
each_case = pytest.mark.parametrize(
    ("name", "example", "change"),
    [pytest.param(name, *case, id=name) for name, cases in CASES.items() for case in cases],
)
LOG_LINES = {
    "guard-symbols-missing": ("IncrementDisableMovingGC not found", "DisableMovingGC found"),
    "guard-heap-missing": ("Could not resolve art::gc::Heap", "Resolved art::gc::Heap"),
}
OWN = """
framework_markers = ['libnotes']
[[signature]]
name = "own"
cause = "a cause"
remedy = "a remedy"
confidence = "high"
when = [{ top = 'save_note|GetDescriptor' }]
"""


def test_every_built_in_rule_has_a_case():
    assert {each["name"]: len(each["when"]) for each in WRITTEN["signature"]} == {
        name: len(cases) for name, cases in CASES.items()
    }
    assert {each["name"] for each in WRITTEN["log_line"]} == set(LOG_LINES)


@each_case
def test_a_signature_fires(name, example, change):
    diagnosis = RULES.diagnose(example, hooked=True, run=run_for(name))

    assert diagnosis.name == name
    assert diagnosis.lines()[-1].startswith(
        ("source: https://", "source: reproduced", "source: both")
    )


@each_case
def test_a_near_miss_does_not(name, example, change):
    found = name_of(replace(example, **change), hooked=True, run=run_for(name))

    assert found != name
    assert found in (None, "stale-class-or-object")


@pytest.mark.parametrize(
    ("name", "run"),
    [
        ("stale-declaring-class", RunFacts(gc_ran=False)),
        ("stale-declaring-class", RunFacts(class_moved=False)),
        ("stale-declaring-class", RunFacts(rival="call")),
        ("stale-class-in-running-original", RunFacts(has_references=True)),
        ("stale-class-in-stack-trace", RunFacts(gc_ran=False)),
        ("stale-raw-reference", RunFacts(rival="unhook", gc_ran=False)),
        ("stale-class-or-object", RunFacts(gc_ran=False)),
        ("hook-not-refreshed-after-compaction", RunFacts(collector="concurrent copying")),
        ("jit-code-freed-under-backup", RunFacts(has_jit=False)),
        ("stale-profiling-info", RunFacts(has_jit=False)),
        ("unresolved-art-symbol", RunFacts(rival="unhook")),
    ],
)
def test_what_is_known_of_the_run_rules_a_cause_out(name, run):
    example = CASES[name][0][0]

    assert name_of(example, hooked=True, run=RunFacts()) == name
    assert name_of(example, hooked=True, run=run) is None


@pytest.mark.parametrize("run", [None, RunFacts(rival="gc", has_references=False)])
def test_any_crash_in_pine_is_no_stale_reference(run):
    assert name_of(crash(IN_PINE), run=run) is None


def test_a_failed_cast_under_reflection_is_no_stale_class():
    assert name_of(crash(f"MterpCheckCast < {INVOKE}"), hooked=True) is None


def test_in_a_live_run_the_builds_library_is_the_framework():
    leak = crash("@/data/local/tmp/x/libmine.so", abort_message="global reference table overflow")

    assert name_of(leak, hooked=True, run=RunFacts()) == "global-reference-leak"
    assert name_of(leak, hooked=True) is None


def test_a_native_hooker_is_blamed_only_for_what_it_can_do():
    said = {"log": ("shadowhook: init",)}

    assert name_of(replace(CASES["bad-inline-patch"][1][0], **said)) == "bad-inline-patch"
    assert name_of(replace(CASES["stale-declaring-class"][3][0], **said)) is None


def test_a_repetitive_stack_is_searched_to_its_end():
    frame = Frame("/lib/libart.so" * 200, "art::InitializeClass" * 100)

    assert name_of(Crash("native", signal="SIGSEGV", frames=(frame,) * 256), hooked=True) is None


def test_the_page_size_is_read_from_the_dump():
    entries = native_crash()
    entries.insert(6, entries[1]._replace(text="Page size: 16384 bytes"))

    assert [read(logcat(each))[0].page_size for each in (entries, native_crash())] == [16384, None]


@pytest.mark.parametrize("name", LOG_LINES)
def test_a_log_line_fires(name):
    [finding] = RULES.log_findings(["started", LOG_LINES[name][0], LOG_LINES[name][0]])

    assert (finding.name, finding.line) == (name, LOG_LINES[name][0])


@pytest.mark.parametrize("name", LOG_LINES)
def test_a_similar_log_line_does_not(name):
    assert list(RULES.log_findings([LOG_LINES[name][1]])) == []


@pytest.mark.parametrize("hooked", [False, True])
@pytest.mark.parametrize("report", [native_crash, java_crash, anr])
def test_an_unrelated_crash_gets_no_diagnosis(report, hooked):
    assert name_of(read(logcat(report()))[0], hooked=hooked) is None


def test_the_pixel_stack_is_surer_with_a_framework_on_it():
    marked = replace(PIXEL, frames=PIXEL.frames + frames("top.canyie.pine.Pine.callBackupMethod"))

    found = [RULES.diagnose(each) for each in (PIXEL, marked)]

    assert [each.name for each in found] == ["stale-declaring-class"] * 2
    assert [each.confidence for each in found] == ["low", "high"]


@pytest.mark.parametrize(
    ("module", "is_marker"),
    [("/memfd:frida-agent-64.so", True), ("/libsandhook.so", True), ("/libfriday.so", False)],
)
def test_a_common_frame_needs_a_frameworks_marker(module, is_marker):
    name = name_of(crash(f"art::interpreter::DoCall < @{module}", fault_addr=0xC))

    assert name == ("stale-declaring-class" if is_marker else None)


@pytest.mark.parametrize("form", ["threadtime", "brief", "studio-new", "long"])
@pytest.mark.parametrize(("pid", "name"), [(4100, "unresolved-art-symbol"), (77, None)])
def test_only_the_crashed_processes_log_counts(form, pid, name):
    said = Entry(pid, pid, "E", "LSPosed", "Failed to init lsplant")

    [found] = read(logcat([said, *native_crash(address=0)], form))

    assert name_of(found) == name


def test_a_users_signature_comes_first(tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN, encoding="utf-8-sig")
    rules = DiagnosisRules.load([path])

    assert rules.diagnose(read(logcat(native_crash()))[0]).confidence == "high"
    assert rules.diagnose(PIXEL, hooked=True).name == "own"
    assert rules.diagnose(crash(INVOKE)).name == "stale-class-or-object"


def test_a_users_signature_takes_any_marker_and_any_run(tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN)
    rules, example = DiagnosisRules.load([path]), crash("save_note", log=("shadowhook",))

    diagnosis = rules.diagnose(example, run=RunFacts(gc_ran=False))

    assert diagnosis.lines() == ["likely cause (own, high confidence): a cause", "remedy: a remedy"]


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ('name = "own"', "name = ", "line 4"),
        ('name = "own"', "", "lacks 'name'"),
        ('"a cause"', "3", "must be strings"),
        ('"high"', '"certain"', "low, medium, high"),
        ("[[signature]]", "[[signatures]]", "signatures is not one of"),
        ("[[signature]]", "[signature]", "list of tables"),
        ("['libnotes']", "'libnotes'", "list of strings"),
        ("when =", "if =", "lacks 'when'"),
        ("when =", "needs = ['luck']\nwhen =", "`needs` takes some of"),
        ("top =", "frame =", "takes some of"),
        ("save_note|", "save_note(", "missing \\)"),
        ("'save_note|GetDescriptor'", "16", "string"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, good, bad, said):
    (path := tmp_path / "own.toml").write_text(OWN.replace(good, bad))

    with pytest.raises(UsageError, match=f"own.toml.*{said}"):
        DiagnosisRules.load([path])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.toml"):
        DiagnosisRules.load([tmp_path / "gone.toml"])
