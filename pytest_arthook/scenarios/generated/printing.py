"""Writes a case as a JUnit 4 test, which drives the framework through its adapter."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from pytest_arthook.scenarios.generated.cases import (
    REPEATS,
    Call,
    Case,
    Hook,
    Manner,
    Route,
    Step,
    Unhook,
)
from pytest_arthook.scenarios.generated.model import REFUSED, Model
from pytest_arthook.scenarios.generated.sources import (
    IMPORTS,
    as_varargs,
    class_lines,
    direct_call,
    expression,
    member,
    returning,
)

TEST_CLASS = "GeneratedTest"
_TWINS = ("{}", "twin.of({})")
_MANNERS = {
    Manner.PLAIN: "{}",
    Manner.ON_NEW_THREAD: "onNewThread(() -> {})",
    Manner.WHILE_INTERRUPTED: "whileInterrupted(() -> {})",
    Manner.REPEATED: f"repeated({REPEATS}, () -> {{}})",
}


def printed_test(
    case: Case,
    abilities: Collection[str],
    traces: Sequence[Sequence[str]],
    adapter_class: str,
    options: Mapping[str, str],
) -> str:
    """It asserts on the last step. `traces` show the choices that the framework made before."""
    adapter = [f"new {adapter_class}()", *(_quoted(x) for pair in options.items() for x in pair)]
    body, model = [f"start({', '.join(adapter)});"], Model(case, abilities)
    if any(each.copy for each in case.hooks_and_calls()):
        body.append(f"Twin twin = new Twin({TEST_CLASS}.class);")
    for at, step in enumerate(case.steps):
        expected = model.take(step, traces[at] if at < len(traces) else ())
        body += _statement(case, step, expected, is_last=at == len(case.steps) - 1)
    members = [*class_lines(case.family), "@org.junit.Test public void test() throws Throwable {"]
    members += [*_indented(body), "}"]
    head = [*IMPORTS, "import arthook.generated.*;", f"public class {TEST_CLASS} {{"]
    return "\n".join([*head, *_indented(members), "}", ""])


def _statement(case: Case, step: Step, expected: Sequence[str], *, is_last: bool) -> Iterator[str]:
    if isinstance(step, Call) and is_last:
        yield "org.junit.Assert.assertEquals("
        yield f"    java.util.Arrays.asList({', '.join(map(_quoted, expected))}),"
        yield f"    {_call(case, step)});"
    elif isinstance(step, Call):
        yield f"{_call(case, step)};"
    elif isinstance(step, Unhook):
        yield f"{case.hook_names[step.hook]}.remove();"
    elif not isinstance(step, Hook):
        yield "collect();"
    elif REFUSED in expected:
        yield f"org.junit.Assert.assertThrows(Exception.class, () -> {_hook(case, step)});"
    else:
        is_removed = any(isinstance(x, Unhook) and x.hook == step.id for x in case.steps)
        variable = f"arthook.Hook {case.hook_names[step.id]} = " if is_removed else ""
        yield f"{variable}{_hook(case, step)};"


def _hook(case: Case, hook: Hook) -> str:
    method, twin = case.family.by_id[hook.method], _TWINS[hook.copy]
    needs = as_varargs([expression(each, twin) for each in hook.values(method)])
    if hook.does.throws:
        needs = [f'thrown("{hook.thrown}")']
    if hook.call:
        needs = [f"() -> {_call(case, hook.call)}"]
    words = [f'"{case.hook_names[hook.id]}"', f"Behaviour.Does.{hook.does.name}", *needs]
    return f"hook({member(method, twin)}, new Behaviour({', '.join(words)}))"


def _call(case: Case, call: Call) -> str:
    method, twin = case.family.by_id[call.method], _TWINS[call.copy]
    receiver = expression(call.receiver_value(method), twin)
    arguments = [expression(each, twin) for each in call.arguments(method)]
    if call.real_route is Route.DIRECT:
        receiver = receiver if call.receiver == method.owner else f"(({method.owner}) {receiver})"
        typed = [_typed(*pair) for pair in zip(method.types, arguments, strict=True)]
        body = returning(method, direct_call(method, receiver, typed))
        body = body[len("return ") : -1] if body.startswith("return ") else f"{{ {body} }}"
    else:
        words = ", ".join([member(method, twin), receiver, *as_varargs(arguments)])
        body = f"{'callOriginal' if call.route is Route.ORIGINAL else 'invoke'}({words})"
    thrown = f', thrown("{call.thrown}")' if call.thrown else ""
    return _MANNERS[call.manner].format(f"call(() -> {body}{thrown})")


def _typed(kind: str, argument: str) -> str:
    """So that javac picks the overload that is meant."""
    is_vague = argument == "null" or kind in ("Object", "Integer")
    return f"({kind}) {argument}" if is_vague and "(Object.class" not in argument else argument


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {each}" for each in lines]


def _quoted(text: str) -> str:
    """A unicode escape would not do, as javac reads those before it reads strings."""
    escaped = (f"\\{ord(x):03o}" if x in '"\\' or x < " " else x for x in text)
    return f'"{"".join(escaped)}"'
