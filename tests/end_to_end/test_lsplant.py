"""LSPlant patches ART, so its locks and its sites are met in all Java, ours included."""


def test_the_probes_do_not_blame_it_for_their_own_waits_or_their_own_calls(project, lsplant):
    words = ("--device=lab", "--rival=all", "--victim=static", "--stage=call")

    run = project.arthook("sweep", lsplant, *words)

    assert run.status == 0, run


def test_the_table_that_grows_under_a_pointer(project, lsplant):
    words = ("--device=lab", "--rival=hook", "--victim=static", "--stage=install", "--json")

    [result] = project.arthook("sweep", lsplant, *words).json["results"]

    assert (result["outcome"], result["doubts"]) == ("crashed", []), result["text"]
