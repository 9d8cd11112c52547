"""What `two-frameworks` makes of a second copy that refuses. The builds here are model-written."""

import pytest

from tests.support.frameworks import framework

pytestmark = pytest.mark.lab

LOOKUP = "Hooked hooked = HOOKED.get(target);"
# The system properties are all that two copies share.
REFUSES_ALL = """String me = "" + System.identityHashCode(Hooks.class);
    System.getProperties().putIfAbsent("owner", me);
    if (!me.equals(System.getProperty("owner"))) throw new IllegalStateException("not mine");"""
REFUSES_SHARED = """if (System.setProperty(target.toString(), "hooked") != null) {
        throw new IllegalStateException("taken");
    }"""
# The adapter's listener holds the callback in a field.
USES_CALLBACK_AS_AN_OBJECT = """
    for (java.lang.reflect.Field field : listener.getClass().getDeclaredFields()) {
        field.setAccessible(true);
        try {
            Object held = field.get(listener);
            if (held.hashCode() != System.identityHashCode(held) || held.toString().isEmpty()
                || !held.equals(held) || held.equals(listener)) throw new AssertionError();
        } catch (IllegalAccessException denied) {
            throw new AssertionError(denied);
        }
    }"""


def with_two_copies(project, before_a_hook):
    build = framework("rooted", Hooks={LOOKUP: before_a_hook + LOOKUP})
    words = ("--device=lab", "--scenario=two-frameworks", "--jobs=1", "--json")
    [result] = project.arthook("check", build, *words).json["scenarios"]
    return result


def test_a_second_copy_that_can_hook_nothing_is_skipped(project):
    result = with_two_copies(project, REFUSES_ALL)

    assert result["outcome"] == "skipped", result["text"]
    assert "IllegalStateException: not mine" in result["detail"]


def test_one_that_hashes_its_callbacks_and_refuses_only_hooked_methods_passes(project):
    result = with_two_copies(project, USES_CALLBACK_AS_AN_OBJECT + REFUSES_SHARED)

    assert result["outcome"] == "passed", result["text"] or result["detail"]
    assert result["evidence"]["refusal"] == "taken"
