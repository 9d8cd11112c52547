"""`arthook symbols`, on stand-ins that each use a name of ART in one way."""

import xml.etree.ElementTree as ElementTree

import pytest

import pytest_arthook
from tests.peer.profiles import PROFILES
from tests.support.arts import (
    DEBUGGABLE,
    JIT_PAUSE,
    SHORTY,
    SUSPEND_ALL,
    exported,
    libart,
    listed_art,
    names_of,
    needing,
    reading_only_symtab,
    stripped_art,
)
from tests.support.frameworks import framework

pytestmark = pytest.mark.lab

DEBUG_STATE = "_ZN3art7Runtime20SetRuntimeDebugStateENS0_17RuntimeDebugStateE"
SUSPEND_VM, RESUME_VM = "_ZN3art3Dbg9SuspendVMEv", "_ZN3art3Dbg8ResumeVMEv"
FROM_GDB = "_ZN3art6Thread14CurrentFromGdbEv"
NEW_NAME = "_ZN3art6Future7UnknownEv"
NO_MOVING_GC = "_ZN3art2gc4Heap24IncrementDisableMovingGCEPNS_6ThreadE"
JIT_RESUME = JIT_PAUSE.replace("C1", "D1")
NEVER = "method_bytes == 1"


def symbols(project, build, *arts, words=("--json",)):
    return project.arthook("symbols", build, *(f"--art={each}" for each in arts), *words)


def test_a_required_name_is_a_break_in_every_report(project):
    aar = needing(f"({exported(NEW_NAME)}, {exported(DEBUGGABLE)})")
    without = listed_art(
        project.path / "<new>.txt", [DEBUGGABLE], [NEW_NAME, f"{DEBUGGABLE[:-3]}yEb"]
    )

    run = symbols(project, aar, without, libart(), words=("--html=r.html", "--junit=r.xml"))

    assert run.status == 1, run
    assert "lost: refuses  dynsym   art::Runtime::SetJavaDebuggable(bool)" in run.stdout
    assert "nearest: art::Runtime::SetJavaDebuggably(bool)" in run.stdout
    assert "refuses to start for want of art::Runtime::SetJavaDebuggable(bool)" in run.stdout
    assert "not ART's offsets, its layouts or its behaviour" in run.stdout
    suites = ElementTree.parse(project.path / "r.xml").getroot()
    assert {x.get("name"): x.get("failures") for x in suites} == {
        str(without): "1",
        str(libart()): "0",
    }
    page = (project.path / "r.html").read_text()
    assert "lost: refuses" in page
    assert "&lt;new&gt;.txt</th>" in page


@pytest.mark.parametrize("sample", ["rooted", pytest.param("repro", marks=pytest.mark.slow)])
@pytest.mark.long
def test_losses_that_do_no_harm_whatever_faults_the_build_has_of_its_own(project, sample):
    """A pair of names is optional, though not one alone. Two have another spelling."""
    either = f"({exported(DEBUGGABLE)} || {exported(DEBUG_STATE)})"
    aar = needing(f"{either} && ({exported(FROM_GDB)} || {exported(SUSPEND_VM)})", sample=sample)
    art = listed_art(
        project.path / "a.txt", [DEBUGGABLE, JIT_PAUSE, JIT_RESUME, SUSPEND_VM], [DEBUG_STATE]
    )

    run = symbols(project, aar, art)

    assert run.status == 0, run
    [seen] = run.json["arts"]
    names = names_of(seen)
    assert (names[JIT_PAUSE]["table"], names[JIT_PAUSE]["without"]) == (None, "works")
    assert (names[DEBUGGABLE]["without"], names[DEBUGGABLE]["stand_in"]) == ("works", DEBUG_STATE)
    assert (names[DEBUG_STATE]["table"], names[DEBUG_STATE]["without"]) == ("dynsym", None)
    assert (names[SUSPEND_VM]["without"], names[SUSPEND_VM]["stand_in"]) == ("works", FROM_GDB)
    assert seen["evidence"]["probes_armed"] > 100


def test_a_spelling_that_the_lab_never_asks_for_is_no_answer(project):
    later = f"{SUSPEND_VM[:-1]}b"
    aar = needing(f'art_symbol({NEVER} ? "{later}" : "{SUSPEND_VM}")')

    run = symbols(project, aar, listed_art(project.path / "a.txt", [SUSPEND_VM], [later]))

    assert run.status == 2, run
    assert f"these two:\n  {SUSPEND_VM}\n  {later}" in run.json["arts"][0]["doubts"][0]


@pytest.mark.parametrize(
    "harmless", [(), pytest.param((JIT_PAUSE, JIT_RESUME), marks=pytest.mark.slow)]
)
@pytest.mark.long
def test_a_loss_that_shows_only_under_a_rival(project, harmless):
    """With no suspension a caller can meet the entry point while it is null."""
    entry = "*(void* volatile*)entry_of(hook->target)"
    optional = {
        f'((void (*)(void*, const char*, int))art_symbol("{SUSPEND_ALL}"))(': (
            f'void (*suspend)(void*, const char*, int) = art_symbol("{SUSPEND_ALL}");'
            "if (suspend) suspend("
        ),
        "*entry_of(hook->target) = to_hooker": f"{entry} = NULL; {entry} = to_hooker",
        "  ((void (*)(void*))art_symbol(": "if (suspend) ((void (*)(void*))art_symbol(",
    }
    aar = framework("rooted", methods=optional)

    run = symbols(project, aar, listed_art(project.path / "a.txt", [SUSPEND_ALL, *harmless]))

    assert run.status == 1, run
    [seen] = run.json["arts"]
    assert names_of(seen)[SUSPEND_ALL]["without"] in ("crashed", "wrong-value")
    assert ["a second call" in each["provocation"] for each in seen["findings"]] == [True]
    assert all(names_of(seen)[each]["without"] == "works" for each in harmless)


@pytest.mark.slow
def test_the_loss_of_a_gc_guard(project):
    run = symbols(project, "sample:fixed", listed_art(project.path / "a.txt", [NO_MOVING_GC]))

    assert run.status == 1, run
    assert names_of(run.json["arts"][0])[NO_MOVING_GC]["without"] == "crashed"


def test_a_table_that_the_resolver_cannot_read(project):
    run = symbols(project, reading_only_symtab(), stripped_art(project.path / "libart.so"))

    assert run.status == 1, run
    [seen] = run.json["arts"]
    assert [x["name"] for x in seen["symbols"] if x["is_unreadable"]] == [SHORTY]
    assert [names_of(seen)[SHORTY][key] for key in ("table", "without")] == ["debugdata", "refuses"]
    assert "only in .gnu_debugdata" in seen["findings"][0]["provocation"]


@pytest.mark.slow
def test_losses_that_do_harm_only_together(project):
    aar = needing(f"{exported(SUSPEND_VM)} || {exported(RESUME_VM)}")

    run = symbols(project, aar, listed_art(project.path / "a.txt", [SUSPEND_VM, RESUME_VM]))

    assert run.status == 1, run
    assert [each["method"] for each in run.json["arts"][0]["findings"]] == ["together"]


@pytest.mark.slow
def test_a_stand_in_that_is_needed_only_once_two_names_are_lost(project):
    aar = needing(f"!!{exported(FROM_GDB)} + ({exported(DEBUGGABLE)} || {exported(DEBUG_STATE)})")
    art = listed_art(project.path / "a.txt", [FROM_GDB, DEBUGGABLE], [DEBUG_STATE])

    run = symbols(project, aar, art)

    assert run.status == 0, run
    names = names_of(run.json["arts"][0])
    assert DEBUG_STATE in (names[each]["stand_in"] for each in (FROM_GDB, DEBUGGABLE))


@pytest.mark.long
def test_two_losses_with_a_spelling_that_the_lab_never_asks_for_are_no_answer(project):
    later = f"{SUSPEND_VM[:-1]}b"
    spelt = f'art_symbol({NEVER} ? "{later}" : "{SUSPEND_VM}")'
    aar = needing(f"!!{exported(FROM_GDB)} + !!{spelt}")

    run = symbols(project, aar, listed_art(project.path / "a.txt", [FROM_GDB, SUSPEND_VM], [later]))

    assert run.status == 2, run
    assert f"these two:\n  {SUSPEND_VM}\n  {later}" in run.json["arts"][0]["doubts"][0]
    assert names_of(run.json["arts"][0])[FROM_GDB]["without"] == "refuses"


@pytest.mark.slow
def test_a_lost_name_that_was_never_looked_up_is_not_said_to_be_harmless(project):
    aar = needing(f"!({NEVER}) || {exported(FROM_GDB)}")

    run = symbols(project, aar, listed_art(project.path / "a.txt", [FROM_GDB]))

    assert run.status == 2, run
    assert names_of(run.json["arts"][0])[FROM_GDB]["without"] is None
    assert "was not seen to look it up" in run.json["arts"][0]["detail"]


def test_a_name_that_is_put_together_as_it_runs(project):
    pieces = f'static volatile char name[] = "#{DEBUGGABLE[1:]}"; name[0] = 95;'
    aar = needing(f"({{ {pieces} art_symbol((char*)name); }})")
    art = listed_art(project.path / "a.txt", [DEBUGGABLE])
    exports = listed_art(project.path / "b.txt", [DEBUGGABLE], options=("-D",))

    report = pytest_arthook.symbols(aar, arts=[art, exports], results=project.path)

    assert {x.name: x.without for x in report.arts[str(art)]}[DEBUGGABLE] == "refuses"
    # With nm -D the name may still be in a table that was not listed.
    assert [each.outcome for each in report.records] == ["failed-to-start", "inconclusive"]
    assert not report


@pytest.mark.long
def test_each_device_is_a_column_and_a_misspelt_name_is_told(project, peer):
    peer.attach(PROFILES[33], "A")
    misspelt = NO_MOVING_GC.replace("24", "22")
    aar = framework("rooted", Guard={NO_MOVING_GC: misspelt})

    run = project.arthook("symbols", aar, "--device=A", "--device=lab", "--json")

    assert run.status == 0, run
    assert [each["art"] for each in run.json["arts"]] == ["tablet13", "lab"]
    assert names_of(run.json["arts"][0])[misspelt]["very_like"] == NO_MOVING_GC
    assert f"{misspelt} is misspelt: " in run.json["arts"][0]["text"]


def test_a_build_that_does_not_start_lists_what_libart_lacks_and_has_no_forecast(project):
    aar = needing(exported(NEW_NAME))

    checked = project.arthook("check", aar, "--device=lab", "--scenario=throws", "--json")
    foretold = symbols(project, aar, libart())

    [finding] = checked.json["scenarios"][0]["findings"]
    assert NEW_NAME in finding["missing_names"]
    assert SUSPEND_ALL not in finding["missing_names"]
    assert "\n  art::Future::Unknown()" in finding["text"]
    assert foretold.status == 2, foretold


@pytest.mark.art14
def test_the_forecast_for_art_14_is_what_happens_there(project):
    aar = needing(exported(DEBUGGABLE))

    foretold = symbols(project, aar, libart("lab:art14"))
    there = project.arthook("check", aar, "--device=lab:art14", "--scenario=throws", "--json")

    assert names_of(foretold.json["arts"][0])[DEBUGGABLE]["without"] == "refuses", foretold
    assert there.json["scenarios"][0]["findings"][0]["missing_names"] == [DEBUGGABLE]
