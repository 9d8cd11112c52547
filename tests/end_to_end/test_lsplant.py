"""LSPlant patches ART, so its locks and its sites are met in all Java, ours included."""


def test_the_probes_do_not_blame_it_for_their_own_waits(project, lsplant):
    run = project.arthook("sweep", lsplant, "--device=lab", "--rival=all", "--victim=static")

    assert run.status == 0, run
