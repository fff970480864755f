"""Sweeps through Hydra's submitit launcher, on a real Slurm."""

import contextlib
import csv
import json
import os
import re
import subprocess

import pytest
from helpers import HARNESS, harness, processes_with, wait_until
from slurm import Cluster

SLURM = "hydra/launcher=submitit_slurm"
# With it, the baseline goes first in the second repetition.
SEED = "seed=1"
RESUME = ["env", "A_TOKEN=hunter2-hunter2", *HARNESS, "resume"]
STUDY = """
    target: local
    repeats: 2
    systems: {base: {env: {N: "1", A_TOKEN: hunter2-hunter2}}, new: {env: {N: "2"}}}
    workloads:
      w:
        build: {name: counted, command: 'echo >>"{folder}/builds"; touch made', products: made}
        command: sh work.sh
        parser: metrics
"""
# While the file `doomed` is there, one job of one run is cancelled half-way.
WORK = """
    if [ -e doomed ] && [ "$N" = 3 ] && [ "$SLURM_ARRAY_TASK_ID" = 3 ]; then
        scancel "$SLURM_JOB_ID" && sleep 600
    fi
    [ ! -e slow ] || sleep 9875
    [ "$N" != 1 ] || [ "${#A_TOKEN}" = 15 ] || exit 1
    echo "job $SLURM_JOB_ID"
    echo "metric: time $N s"
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    if os.geteuid():
        pytest.skip("slurmd needs root")
    if subprocess.call(["unshare", "--net", "--pid", "--fork", "--mount-proc", "true"], timeout=60):
        pytest.skip("this container allows no namespaces, which keep Slurm off the network")
    with contextlib.closing(Cluster(tmp_path_factory.mktemp("slurm"))) as started:
        yield started


@pytest.fixture
def study(project):
    project.write(STUDY.replace("{folder}", str(project.folder)))
    project.write(WORK, "work.sh")
    return project


def manifest(run):
    return json.loads((run / "run.json").read_text())


@pytest.mark.slurm
def test_a_sweep_with_a_failing_job_is_merged_and_resumed(cluster, study):
    root = study.run_dir
    doomed = study.write("", "doomed")
    done = cluster.run(*HARNESS, *study.arguments("-m", "systems.new.env.N=2,3", SLURM, SEED))
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    assert [manifest(root / n)["status"] for n in "01"] == ["complete", "partial"]
    (failed,) = (job for job in manifest(root / "1")["jobs"] if job["failure"])
    assert failed["part"] == "repetition 2" and "CANCELLED" in failed["failure"]
    assert "success" not in failed["failure"]
    assert f"The job {failed['job']} for repetition 2 failed" in (root / "report.html").read_text()

    doomed.unlink()
    done = cluster.run(*RESUME, root, "hydra.launcher.timeout_min=7")
    assert done.returncode == 0, done.stderr
    assert manifest(root / "1")["launcher"] == [SLURM, "hydra.launcher.timeout_min=7"]
    with (root / "tables/costs.csv").open() as file:
        costs = {row["swept"]: (float(row["cost"]), row["n"]) for row in csv.DictReader(file)}
    assert costs == {f"systems.new.env.N={n}": (pytest.approx(n), "2") for n in (2, 3)}
    assert "failed" not in (root / "report.html").read_text().partition("</style>")[2]
    assert (study.folder / "builds").read_text() == "\n"
    # Each repetition had all of its systems in one job, the one that was cut off too.
    for block in root.glob("*/blocks/*"):
        lines = block.read_text().splitlines()
        assert len(lines) == 2 and len({json.loads(line)["stdout"][:8] for line in lines}) == 1
    assert len(list(root.glob("1/logs/cut-short-2-*"))) == 1
    files = [file for file in root.rglob("*") if file.is_file()]
    assert not [file for file in files if b"hunter2" in file.read_bytes()]


@pytest.mark.slurm
def test_jobs_end_with_the_harness_or_at_the_next_resume(cluster, study):
    slow = study.write("", "slow")
    with cluster.start(*HARNESS, *study.arguments(SLURM)) as run:
        wait_until(lambda: processes_with("sleep 9875"), 300)
        run.terminate()
    wait_until(lambda: not cluster.queued() and not processes_with("sleep 9875"))
    with cluster.start(*RESUME, study.run_dir) as run:
        wait_until(lambda: processes_with("sleep 9875"), 300)
        run.kill()
    slow.unlink()
    assert "another harness" in cluster.run(*RESUME, study.run_dir, "--here").stderr
    done = cluster.run(*RESUME, study.run_dir)
    assert (done.returncode, "Cancelling" in done.stderr) == (0, True), done.stderr
    assert len(study.stored()) == 4


@pytest.mark.slurm
@pytest.mark.parametrize(
    ("override", "flags"),
    [
        ("hydra.launcher.comment=not-exclusive", {"--exclusive", "--no-requeue"}),
        ("+hydra.launcher.additional_parameters.exclusive=false", {"--no-requeue"}),
        ("+hydra.launcher.additional_parameters.exclusive=no", {"--no-requeue"}),
        ("+hydra.launcher.additional_parameters={no_requeue:false}", {"--exclusive"}),
    ],
)
def test_a_flag_that_is_false_is_left_out(cluster, study, override, flags):
    done = cluster.run(*HARNESS, *study.arguments(SLURM, override, "repeats=1"))
    assert done.returncode == 0, done.stderr
    scripts = list(study.run_dir.glob("slurm/*/*_submission.sh"))
    assert scripts
    for script in scripts:
        assert set(re.findall(r"--(?:exclusive|no-requeue)\S*", script.read_text())) == flags


@pytest.mark.slurm
def test_slurm_s_refusal_is_shown(cluster, study):
    done = cluster.run(*HARNESS, *study.arguments(SLURM, "hydra.launcher.partition=nowhere"))
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    assert "invalid partition" in done.stderr


@pytest.mark.parametrize(
    ("overrides", "why"),
    [
        (["hydra.launcher.partition=x"], f"needs {SLURM}"),
        (["hydra/launcher=joblib"], f"only {SLURM}"),
        ([SLURM, "hydra.launcher.partiton=x"], "Did you mean 'partition'"),
        ([SLURM, "hydra.launcher.nodes=2"], "cannot be set"),
        ([SLURM, "hydra.launcher.timeout_min=soon"], "timeout_min"),
    ],
)
def test_a_slip_in_the_launcher_s_settings_is_refused(study, overrides, why):
    assert why in harness(*study.arguments(*overrides), status=2).stderr
    assert not study.run_dir.exists()
