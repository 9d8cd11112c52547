"""Names, signatures and text in registers."""

import pytest

from pytest_arthook.crashes.demangle import demangle
from pytest_arthook.crashes.model import Crash, Frame
from pytest_arthook.crashes.stack import bare_name, format_crash, signature, text_in_registers


def native(*frames, signal="SIGSEGV"):
    return Crash("native", signal=signal, frames=frames)


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("_ZN5Store4saveEPKci", "Store::save(char const*, int)"),
        ("__dl__Z4openv", "open()"),
        ("_ZN5Store4save", "_ZN5Store4save"),
        ("Java_org_demo_Store_save", "Java_org_demo_Store_save"),
    ],
)
def test_demangle(symbol, name):
    assert demangle(symbol) == name


def test_a_name_that_doubles_with_each_reference_stays_mangled():
    symbol = "_Z1f1AIiiE" + "".join(f"S_IS{n}_S{n}_E" for n in "0123456789ABCDEFGHI")

    assert demangle(symbol) == symbol


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("bool ns::Call<false, A<int>>(ns::T*, int) const", "ns::Call"),
        ("ns::(anonymous namespace)::Check::Abort(char const*, ...)", "ns::Check::Abort"),
        ("ns::Run(int) (.llvm.123)", "ns::Run"),
        ("_ZN2ns3RunEi.llvm.123", "ns::Run"),
        ("ns::Run(ns::Thread*, ns::Sha", "ns::Run"),
        ("ns::Task::operator()(int) const", "ns::Task::operator()"),
        ("ns::operator<<(A&, B)", "ns::operator<<"),
        ("operator new(unsigned long)", "operator_new"),
    ],
)
def test_bare_name(symbol, name):
    assert bare_name(Frame("libn.so", symbol)) == name


def test_a_signature_is_the_same_across_builds_and_devices():
    one = native(Frame("/a/libn.so", "_Z4savei", 4, 0x10), Frame("/a/base.apk!libx.so", pc=1))
    other = native(Frame("/b/libn.so", "save(long)", 8, 0x20), Frame("/b/libx.so", pc=2))

    assert signature(one) == signature(other) == "SIGSEGV in save < libx.so"


def test_an_aborts_signature_starts_at_its_caller():
    frames = (Frame("libc.so", name) for name in ("abort", "art::Runtime::Abort(char*)", "check"))

    assert signature(native(*frames, signal="SIGABRT")) == "SIGABRT in check"


def test_text_in_a_register_is_pointed_out():
    crash = Crash("native", registers={"x8": 0x656800656E696C5F, "x9": 0x7A61626364, "x0": 0})

    assert text_in_registers(crash) == {"x8": "_line\\0he"}
    assert 'x8 reads as the text "_line\\0he"' in format_crash(crash)


def test_text_on_32_bit_but_not_an_objects_address():
    crash = Crash("native", abi="arm", fault_addr=0x656D616E, registers={"r1": 0x6F6B6C70})

    assert text_in_registers(crash) == {"fault address": "name"}
