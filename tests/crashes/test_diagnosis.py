"""Built-in signatures, and users' own."""

from dataclasses import replace

import pytest
import tomli

from pytest_arthook.core.errors import UsageError
from pytest_arthook.crashes.diagnosis import BUILT_IN, Knowledge
from pytest_arthook.crashes.model import Crash, Frame
from tests.crashes.samples import Entry, anr, java_crash, logcat, native_crash, read

KNOWLEDGE = Knowledge.load()
WRITTEN = tomli.loads(BUILT_IN.read_text(encoding="utf-8"))


def frames(stack):
    """`function` is in libart; `@module` has no symbol."""
    return tuple(
        Frame(module=name[1:]) if name.startswith("@") else Frame("/lib64/libart.so", name)
        for name in stack.split(" < ")
    )


def crash(stack="unrelated", signal="SIGSEGV", **facts):
    return Crash("native", signal=signal, frames=frames(stack), **facts)


def aborted(message):
    return crash("abort", "SIGABRT", abort_message=message)


def thrown(exception, message):
    return Crash("java", exception=f"java.lang.{exception}", cause=message)


def name_of(crash, **context):
    diagnosis = KNOWLEDGE.diagnose(crash, **context)
    return diagnosis and diagnosis.name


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
JIT = "Jit thread pool"
ELSEWHERE = {"frames": frames("@/lib64/libnotes.so")}
# For each `when` in order: a crash that it matches, and a change after which it must not.
CASES = {
    "stale-declaring-class": [
        (PIXEL, {"frames": PIXEL.frames[:3]}),
        (crash(INVOKE), {"signal": "SIGFPE"}),
        (crash(f"art::ClassLinker::EnsureInitialized < {INVOKE}"), {"signal": "SIGTRAP"}),
        (crash("art::interpreter::DoCall<false, false>", fault_addr=0xC), {"fault_addr": 0xC0}),
        (crash("f < top.canyie.pine.Pine.callBackupMethod", fault_addr=0xC), ELSEWHERE),
    ],
    "stale-class-in-running-original": [
        (crash(f"MterpInvokeStatic < {INVOKE}"), {"frames": frames("MterpInvokeStatic")}),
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
            crash("artQuickGenericJniTrampoline"),
            {"frames": frames("f < artQuickGenericJniTrampoline")},
        )
    ],
    "trampoline-without-method-header": [(crash("art::CodeInfo::DecodeGcMasksOnly"), ELSEWHERE)],
    "method-replaced-on-stack": [
        (aborted("Failed to find Dex offset for PC offset 0x4"), {"abort_message": "Failed"}),
        (crash("art::CodeInfoEncoding::Read < art::OatQuickMethodHeader::ToDexPc"), ELSEWHERE),
    ],
    "stale-root-in-copied-method": [
        (crash("art::gc::collector::Copying::Mark", thread="HeapTaskDaemon"), {"thread": "main"})
    ],
    "backup-flagged-native": [
        (aborted("Check failed: exception != nullptr"), {"abort_message": "self != nullptr"})
    ],
    "unresolved-art-symbol": [
        (crash("@<unknown> < init", fault_addr=0), {"fault_addr": 0x7000}),
        (crash(fault_addr=0, log=("Failed to init lsplant",)), {"log": ()}),
    ],
    "jit-compiles-hooked-intrinsic": [(crash("art::Add(int)", thread=JIT), {"thread": "main"})],
    "stale-profiling-info": [(crash("art::ProfilingInfo::AddInvokeInfo"), ELSEWHERE)],
    "jit-code-freed-under-backup": [(crash("art::ArtMethod::PrettyMethod(bool)"), ELSEWHERE)],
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
        (crash("art::Thread::Park", "SIGILL"), ELSEWHERE),
    ],
    "execute-only-code": [
        (crash(cause="execute-only (no-read) memory access error"), {"cause": "stack overflow"})
    ],
    "method-id-is-an-index": [
        (crash("int Hook::IMember<int>::findOffset(int) < Hook::Flag::calOffset()"), ELSEWHERE)
    ],
    "weak-global-leak": [
        (
            aborted("weak global reference table overflow"),
            {"abort_message": "local reference table overflow"},
        ),
        (crash("art::JavaVMExt::AddWeakGlobalRef < epic_getobject"), ELSEWHERE),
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
    "page-size-assumed": [(crash(code="SEGV_ACCERR", log=("MProtect failed",)), {"log": ()})],
    "stale-raw-reference": [
        (
            crash("@/lib/libpine.so < art_quick_generic_jni_trampoline"),
            {"frames": frames("@/lib/libnotes.so < art_quick_generic_jni_trampoline")},
        )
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
    assert name_of(example, hooked=True) == name


@each_case
def test_a_near_miss_does_not(name, example, change):
    assert name_of(replace(example, **change), hooked=True) is None


@pytest.mark.parametrize("name", LOG_LINES)
def test_a_log_line_fires(name):
    [finding] = KNOWLEDGE.log_findings(["started", LOG_LINES[name][0], LOG_LINES[name][0]])

    assert (finding.name, finding.line) == (name, LOG_LINES[name][0])


@pytest.mark.parametrize("name", LOG_LINES)
def test_a_similar_log_line_does_not(name):
    assert list(KNOWLEDGE.log_findings([LOG_LINES[name][1]])) == []


@pytest.mark.parametrize("hooked", [False, True])
@pytest.mark.parametrize("report", [native_crash, java_crash, anr])
def test_an_unrelated_crash_gets_no_diagnosis(report, hooked):
    assert name_of(read(logcat(report()))[0], hooked=hooked) is None


def test_the_pixel_stack_is_surer_with_a_framework_on_it():
    marked = replace(PIXEL, frames=PIXEL.frames + frames("top.canyie.pine.Pine.callBackupMethod"))

    found = [KNOWLEDGE.diagnose(each) for each in (PIXEL, marked)]

    assert [each.name for each in found] == ["stale-declaring-class"] * 2
    assert [each.confidence for each in found] == ["low", "high"]


@pytest.mark.parametrize(
    ("module", "is_marker"),
    [("/memfd:frida-agent-64.so", True), ("/libsandhook.so", True), ("/libfriday.so", False)],
)
def test_a_common_frame_needs_a_frameworks_marker(module, is_marker):
    name = name_of(crash(f"artQuickGenericJniTrampoline < @{module}"))

    assert name == ("hook-not-refreshed-after-compaction" if is_marker else None)


@pytest.mark.parametrize("form", ["threadtime", "brief", "studio-new", "long"])
@pytest.mark.parametrize(("pid", "name"), [(4100, "unresolved-art-symbol"), (77, None)])
def test_only_the_crashed_processes_log_counts(form, pid, name):
    said = Entry(pid, pid, "E", "LSPosed", "Failed to init lsplant")

    [found] = read(logcat([said, *native_crash(address=0)], form))

    assert name_of(found) == name


def test_a_users_signature_comes_first(tmp_path):
    (path := tmp_path / "own.toml").write_text(OWN, encoding="utf-8-sig")
    knowledge = Knowledge.load([path])

    assert knowledge.diagnose(read(logcat(native_crash()))[0]).confidence == "high"
    assert knowledge.diagnose(PIXEL, hooked=True).name == "own"
    assert knowledge.diagnose(crash(INVOKE)).name == "stale-declaring-class"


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
        ("top =", "frame =", "takes some of"),
        ("save_note|", "save_note(", "missing \\)"),
        ("'save_note|GetDescriptor'", "16", "string"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, good, bad, said):
    (path := tmp_path / "own.toml").write_text(OWN.replace(good, bad))

    with pytest.raises(UsageError, match=f"own.toml.*{said}"):
        Knowledge.load([path])


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UsageError, match=r"gone\.toml"):
        Knowledge.load([tmp_path / "gone.toml"])
