"""An event of any length arrives whole, and none of it is taken for the build's output."""

import pytest

from pytest_arthook.agent.runner import launch_agent
from pytest_arthook.api.session import open_target
from pytest_arthook.builds.programs import compile_program

SOURCE = """
public class Wordy implements arthook.Scenario {
    public void run(arthook.Context context) {
        int[] numbers = new int[300_000];
        for (int at = 0; at < numbers.length; at++) numbers[at] = at;
        context.evidence("numbers", numbers);
        context.evidence("text", new String(new char[20_000]).replace("\\0", "\\"\\u00e9\\\\"));
    }
}
"""


@pytest.mark.lab
def test_an_event_of_over_a_mebibyte(tmp_path):
    (tmp_path / "Wordy.java").write_text(SOURCE)

    with open_target("lab", "sample:rooted") as target:
        run = launch_agent(
            target, "Wordy", {}, programs=[compile_program([tmp_path / "Wordy.java"])]
        )

    assert run.evidence == {"numbers": list(range(300_000)), "text": '"\u00e9\\' * 20_000}
    assert not run.transcript.output
