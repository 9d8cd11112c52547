"""A thread is paused in trampolines and in a compiled method's first instructions."""

import shlex

import pytest

from tests.lab.programs import labs
from tests.support.frameworks import framework, patched
from tests.support.inline import inline_hooker
from tests.support.unusual import X86_STUB, sound

CALLS = ("--victim=static", "--stage=call", "--json")
slow = pytest.mark.slow
# Loads near the pc, a loop, a test of a bit, an exclusive pair and a call, before the usual stub.
BUSY_ARM64_STUB = """struct { uint32_t code[16]; void *value, *next; uint64_t count; } made = {{
    0xd2800070, 0xd1000610, 0xb5fffff0,  // mov x16, 3; sub x16, x16, 1; cbnz x16, . - 4
    0x10000231, 0xc85ffe30, 0x91000610,  // adr x17, count; ldaxr x16, [x17]; add x16, x16, 1
    0xc800fe30, 0x35ffffa0, 0xf100021f,  // stlxr w0, x16, [x17]; cbnz w0, . - 12; cmp x16, 0
    0x54000041, 0x00000000, 0xb6f80050,  // b.ne . + 8; udf; tbz x16, 63, . + 8
    0x00000000, 0x58000060, 0x58000091,  // udf; ldr x0, value; ldr x17, next
    0xd61f0220}, value, next};"""
LONG_STUB = """struct { uint8_t nops[1200], code[16]; void *value, *next; } made = {
    {[0 ... 1199] = 0x90}, {0x48, 0x8b, 0x3d, 9, 0, 0, 0, 0xff, 0x25, 11}, value, next};"""
ARM64_STUB = (
    "struct { uint32_t code[4]; void *value, *next; } made = "
    "{{0x58000080, 0x580000b1, 0xd61f0220}, value, next};"
)


def generated_in(window):
    return [each for each in window["sites"] if each["kind"] == "generated"]


def test_a_window_in_a_trampoline_is_shown_replayed_known_and_fixed(project):
    spills, words = patched("stub-spill"), ("--device=lab", *CALLS, "--rival=call")

    run = project.arthook("sweep", spills, *words, "--known=known.json", "--update-known")

    [window] = run.json["windows"]
    assert [(x["class"], x["method"], x["target"]) for x in generated_in(window)] == [
        ("arthook.victims.StaticVictim", "victim", "mov rdi, qword [rip + 0x12]"),
        ("arthook.victims.StaticVictim", "victim", "mov rdx, qword [rip + 0x1b]"),
    ]
    assert "    3  mov rdx, qword [rip + 0x1b]" in run.json["results"][0]["text"]
    assert run.json["results"][0]["coverage"]["generated_reached"] == 4
    assert '"generated code"' in (project.path / "known.json").read_text()
    replay = shlex.split(window["replay"])[1:]
    assert project.arthook(*replay).status == 1
    gone = project.arthook(replay[0], "sample:rooted", *replay[2:])
    assert (gone.status, "does not have the place" in gone.stderr) == (2, True), gone
    assert project.arthook("compare", spills, "sample:rooted", *words).json["verdict"] == "fixed"


def test_it_can_be_left_out(project):
    words = ("--device=lab", *CALLS, "--rival=call", "--skip=generated")

    run = project.arthook("sweep", patched("stub-spill"), *words)

    assert (run.status, run.json["results"][0]["coverage"]["left_out"]) == (0, ["generated"]), run


def test_code_that_is_copied_and_checked_has_nothing_of_ours_in_it(project):
    aar = sound("a stub is copied from the last, and checked on each call")

    run = project.arthook("sweep", aar, "--device=lab", *CALLS, "--rival=call-other")

    assert (run.status, run.json["results"][0]["evidence"]["generated_sites_reached"]) == (0, 2)


def test_stubs_can_run_again_though_a_page_beside_them_was_unmapped(project):
    aar = sound("an installation unmaps a page amid its stubs")

    run = project.arthook("sweep", aar, "--device=lab", *CALLS, "--rival=stack")

    assert (run.status, run.json["results"][0]["evidence"]["generated_sites_reached"]) == (0, 2)


def test_code_that_cannot_be_followed_is_no_answer(project):
    aar = framework("rooted", methods={X86_STUB: LONG_STUB, "STUB_BYTES = 64": "STUB_BYTES = 2048"})

    run = project.arthook("sweep", aar, "--device=lab", *CALLS, "--rival=mid-gc")

    assert (run.status, "could not be followed" in run.stdout) == (2, True), run


@pytest.mark.long
def test_each_kind_of_arm64_instruction_does_what_it_does_in_place(project):
    edits = {ARM64_STUB: BUSY_ARM64_STUB, "STUB_BYTES = 64": "STUB_BYTES = 128"}
    aar = framework("rooted", methods=edits)

    run = project.arthook("sweep", aar, "--device=lab:arm64", *CALLS, "--rival=call")

    assert (run.status, run.json["results"][0]["evidence"]["generated_sites_reached"]) == (0, 14)


INLINE = ("--victim=static", "--rival=call,unhook,hook", "--json")


def assert_torn_patch_is_placed(run, lab):
    places = {
        (window["stage"], window["rival"], site["kind"], site["method"])
        for window in run.json["windows"]
        for site in window["sites"]
    }
    # On ARM the sample waits for a checkpoint before it patches, which a paused caller holds up.
    assert (("call", "hook", "generated", "victim") in places) == ("arm64" not in lab), run
    assert ("install", "call", "native", "Java_arthook_sample_Art_redirect") in places, run


@pytest.mark.art14
@pytest.mark.parametrize("suspends", [False, True])
def test_a_caller_is_paused_where_an_inline_hook_is_written(project, suspends):
    words = ("--device=lab:art14", *CALLS, "--rival=hook")

    run = project.arthook("sweep", inline_hooker(suspends=suspends), *words)

    assert run.status == (not suspends), run
    assert "the compiled code of RaceVictim.victim (instruction" in run.stdout
    assert all(map(generated_in, run.json["windows"]))
    # Only the JIT's first code has this, and on arm64 Pine declines to patch that code.
    assert "movabs r11" not in run.stdout


@slow
@pytest.mark.parametrize("run", range(10))
@pytest.mark.parametrize("lab", labs("lab:art14", "lab:art14-arm64"))
def test_a_patch_with_no_suspension_is_placed_every_time(project, lab, run):
    aar = inline_hooker(suspends=False)

    assert_torn_patch_is_placed(project.arthook("sweep", aar, f"--device={lab}", *INLINE), lab)


@slow
@pytest.mark.parametrize("lab", labs("lab:art14", "lab:art14-arm64"))
def test_a_patch_under_suspension_passes(project, lab):
    run = project.arthook("sweep", inline_hooker(suspends=True), f"--device={lab}", *INLINE)

    assert run.status == 0, run
