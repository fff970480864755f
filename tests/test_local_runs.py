"""Whole runs through the command line, on the local target."""

import json
import os
import re
import resource
import signal
import subprocess
import sys
import time
import uuid

import pytest
from helpers import harness, one, processes_with, wait_until

import harness as api

TWO = "target: local\nsystems: {a: {env: {N: 1}}, b: {env: {N: 2}}}\n"
COUNTED = TWO + 'workloads: {w: {command: "echo metric: t $N ms", parser: metrics}}\n'


def test_twice_the_work_costs_two_and_is_reported_everywhere(project):
    # Processor time, as a busy machine would stretch the time on the clock.
    project.write(
        """
        #include <stdio.h>
        #include <stdlib.h>
        #include <time.h>
        int main(int argc, char **argv) {
            unsigned long x = argc;
            for (long i = atol(argv[1]) * 30000000; i; i--) x = x * x + 1;
            printf("%lu\\nmetric: cpu %f s\\n", x, (double)clock() / CLOCKS_PER_SEC);
        }
        """,
        "loop.c",
    )
    project.write(f"""{TWO}repeats: 8
workloads:
  loop:
    build: {{inputs: loop.c, command: $CC $CFLAGS -o loop loop.c, products: loop}}
    command: loop $N
    parser: metrics
""")
    report = project.run()
    cost = one(report["comparisons"], system="b", baseline="a", fidelity="hardware", n=8)
    assert cost["cost"] == pytest.approx(2, rel=0.2)
    assert cost["interval"][0] < cost["cost"] < cost["interval"][1]
    assert (report["format"], report["status"], cost["verdict"]) == (1, "complete", "worse")
    assert one(report["differences"], what="$N")["value"] == "2"

    assert (project.run_dir / "figures/costs.png").read_bytes().startswith(b"\x89PNG")
    assert (project.run_dir / "figures/costs.pdf").read_bytes().startswith(b"%PDF")
    page = (project.run_dir / "report.html").read_text()
    assert f"{cost['cost']:.3f}×" in page
    for link in re.findall(r'(?:src|href)="([^"]*)', page):
        assert link.startswith(("data:", "#")) or (project.run_dir / link).is_file()
    printed = harness("report", project.run_dir).stdout
    assert f"{cost['cost']:.3f}×" in printed
    assert "\x1b" not in printed
    assert api.load(project.run_dir).groupby("system").size().to_dict() == {"a": 8, "b": 8}
    reverse = api.compare(project.run_dir, baseline="b")
    assert reverse["cost"].item() == pytest.approx(1 / cost["cost"])


def test_a_command_is_timed_in_its_files_directory(project):
    project.write("sleep 0.$1", "nap", executable=True)
    project.write(TWO + "workloads: {w: {command: ./nap 2}, shell: {command: ./nap $N}}")
    report = project.run("repeats=1")
    assert (
        one(report["measurements"], system="a", workload="w", metric="time_seconds")["value"] >= 0.2
    )
    assert {c["verdict"] for c in report["comparisons"]} == {"inconclusive"}


def test_failures_are_statuses_and_the_rest_still_runs(project):
    nap = f"sleep 600.{uuid.uuid4().int % 10**9}"
    project.write(f"""{TWO}repeats: 4
workloads:
  exits: {{command: "echo '<b>why</b>'; exit 3"}}
  hangs: {{command: "echo so far; {nap} & setsid {nap} & {nap}", timeout: 0.3}}
  floods: {{command: "yes"}}
  unit: {{command: "echo metric: t 1 parsec", parser: metrics}}
  crashes: {{command: "kill -SEGV $$"}}
  fine: {{command: "true"}}
""")
    report = project.run(status=1)
    reasons = {f["workload"]: f["reason"] for f in report["failures"] if f["system"] == "a"}
    for name, reason in {
        "exits": "exit status 3\n    <b>why</b>",
        "hangs": "timed out after 0.3 s(.|\n)*so far",
        "floods": "limit of 8 MiB",
        "unit": "unknown unit 'parsec'",
        "crashes": "signal 11",
    }.items():
        assert re.search(reason, reasons[name])
    assert report["status"] == "failed"
    assert {(m["workload"], m["n"]) for m in report["measurements"]} == {("fine", 4)}
    assert "<b>why" not in (project.run_dir / "report.html").read_text()
    assert len(api.load(project.run_dir, failures=True)) == 8 + 5 * 2 * 2
    wait_until(lambda: not processes_with(nap), 10)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_resume_after_an_interruption(project, number):
    nap = f"sleep 600.{uuid.uuid4().int % 10**9}"
    project.write(f"echo >>count; [ $(wc -l <count) != 4 ] || exec env -i {nap}", "w.sh")
    project.write(TWO + "repeats: 4\nworkloads: {w: {command: sh w.sh}}")
    with project.started() as child:
        wait_until(lambda: processes_with(nap))
        harness("resume", project.run_dir, status=2)  # It is being written.
        child.send_signal(number)
        _, said = child.communicate(timeout=60)
    if number != signal.SIGKILL:
        assert child.returncode == 128 + number
        assert "harness resume" in said
        assert "Traceback" not in said
    wait_until(lambda: not processes_with(nap), 10)
    before = project.stored()
    assert len(before) == 3
    with (project.run_dir / "blocks/0000002.jsonl").open("a") as file:
        file.write('{"block":2,"sys')
    assert json.loads(harness("report", project.run_dir, "--json").stdout)["status"] == "partial"

    script = (project.folder / "w.sh").read_text()
    project.write("true", "w.sh")
    assert "w.sh" in harness("resume", project.run_dir, status=2).stderr
    project.write(script, "w.sh")
    report = json.loads(harness("resume", project.run_dir, "--json").stdout)
    assert (report["status"], report["comparisons"][0]["n"]) == ("complete", 4)
    assert project.stored()[:2] == before[:2]  # The block that was cut in two is taken again.
    assert len(project.stored()) == 8


def test_resume_after_running_out_of_room(project):
    """A limit on file size cuts a write short, as a full disk does, and needs no mount."""
    project.write(TWO + "repeats: 2\nworkloads: {w: {command: 'seq 4000'}}")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    done = harness(*project.arguments(), status=2, preexec_fn=limit)
    assert "harness resume" in done.stderr
    assert len(project.stored()) <= 1
    harness("resume", project.run_dir)
    assert len(project.stored()) == 4


def test_a_limit_on_file_size_is_none_on_the_numbers_of_processes():
    script = "from harness.support.process import capture; [capture(['true'], '') for _ in 'abc']"
    done = subprocess.run(["prlimit", "--fsize=4", sys.executable, "-Bc", script], timeout=60)
    assert done.returncode == 0


def test_a_run_is_never_overwritten_but_a_failed_build_can_be_retried(project):
    project.write(COUNTED)
    broken = "workloads.w.build={command:'echo oh no; false',products:x}"
    said = harness(*project.arguments(broken), status=2).stderr
    assert re.search(
        r"building w failed:\n    oh no\n    Line 1 .*\nThe whole log is /.*\.log", said
    )
    project.run("repeats=2")
    stored = project.stored()
    assert "already holds a run" in harness(*project.arguments(), status=2).stderr
    assert project.stored() == stored


def test_dry_run_and_missing_tools(project):
    project.write(COUNTED)
    need = "workloads.w.packages=no-such-package"
    plan = harness(*project.arguments("dry_run=true", need)).stdout
    assert "System b, against a, on local (hardware)" in plan
    command = "apt-get install --no-install-recommends no-such-package"
    assert command in harness(*project.arguments(need), status=2).stderr
    assert command in harness("doctor", f"experiment={project.file}", need, status=2).stdout
    assert not project.run_dir.exists()


def test_sweep(project):
    project.write(COUNTED)
    harness(*project.arguments("-m", "systems.b.env.N=3,4", "repeats=2"))
    found = [api.compare(project.run_dir / name)["cost"].item() for name in "01"]
    assert found == pytest.approx([3, 4])


def test_checks_can_fail_in_each_way(project):
    project.write('[ $N = 1 ] && echo "outcome: allowed" || echo "outcome: blocked $1"', "probe.sh")
    both = "expect: {a: allowed, b: blocked}"
    project.write(f"""{COUNTED}checks:
  holds: {{command: sh probe.sh EPERM, reason: EPERM, twin: "echo outcome: allowed", {both}}}
  open: {{command: "echo outcome: allowed", {both}}}
  other-reason: {{command: sh probe.sh ENOMEM, reason: EPERM, {both}}}
  twin-blocked: {{command: sh probe.sh EPERM, twin: sh probe.sh EPERM, {both}}}
  leaky: {{command: "sh probe.sh; echo attempts: 9; echo successes: 2", chance: 0.2, {both}}}
  crash: {{command: "sh probe.sh; [ $N = 1 ] || kill -SEGV $$", {both}}}
""")
    report = project.run(command="check", status=1)
    assert all(check["ok"] for check in report["checks"] if check["system"] == "a")
    guarded = [check for check in report["checks"] if check["system"] == "b"]
    assert [check["name"] for check in guarded if check["ok"]] == ["holds"]
    observed = [check["observed"] for check in guarded]
    assert observed == ["blocked", "allowed", "error", "error", "allowed", "error"]
    assert report["measurements"] == []


def test_a_run_holds_no_secret(project):
    project.write(
        TWO + "workloads: {w: {command: 'echo $API_TOKEN $DB_PASSWORD; test $API_TOKEN'}}"
    )
    env = os.environ | {"DB_PASSWORD": "inherited-secret"}
    project.run("repeats=1", "+workloads.w.env.API_TOKEN=stated-secret", env=env)
    for file in filter(os.path.isfile, project.run_dir.rglob("*")):
        assert b"-secret" not in file.read_bytes(), file


def test_redaction_never_changes_the_experiment(project):
    project.write(TWO + "workloads: {postgres: {command: 'true'}}")
    env = os.environ | {"PGPASSWORD": "postgres"}
    two = ["+systems.a.env.MY_TOKEN=1", "+systems.b.env.MY_TOKEN=2"]
    report = project.run("repeats=1", "+systems.a.env.DB_PASSWORD=q7z", *two, env=env)
    assert one(report["differences"], what="$MY_TOKEN")["value"] == "2"
    assert one(report["comparisons"])["workload"] == "postgres"
    assert "q7z" not in (project.run_dir / "run.json").read_text()


def test_a_suspension_is_not_measured(project):
    project.write("target: local\nsystems: [a]\nworkloads: {w: {command: 'echo >>count; sleep 1'}}")
    with project.started("repeats=1") as child:
        wait_until((project.folder / "count").exists)
        child.send_signal(signal.SIGSTOP)
        time.sleep(0.1)
        child.send_signal(signal.SIGCONT)
        assert child.wait(120) == 0
    assert (len(project.stored()), (project.folder / "count").read_text()) == (1, "\n\n")


def test_an_interrupted_sweep_is_finished_with_the_same_program(project):
    script = "#!/bin/sh\n[ -e begun ] || { touch begun; sleep 600; }\n"
    project.write(script, "../bench", executable=True)
    project.write(TWO + "repeats: 1\nworkloads: {w: {command: ../bench}}")
    with project.started("-m", "margin=1,2"):
        wait_until((project.folder / "begun").exists)
    project.write("#!/bin/sh\n", "../bench")
    assert "/bench\n" in harness("resume", project.run_dir / "0", status=2).stderr
    project.write(script, "../bench")
    assert harness("resume", project.run_dir).stdout.count("study: complete") == 2


def test_a_users_own_parser_and_a_server(project):
    project.write(
        """
        from harness.model.sample import Metric

        def parse(output):
            return {"requests": Metric(output.count("200"), "count", "neither")}
        """,
        "mine.py",
    )
    project.write(
        """
        import http.client, os
        for _ in range(20):
            connection = http.client.HTTPConnection("127.0.0.1", int(os.environ["PORT"]))
            connection.request("GET", "/")
            print(connection.getresponse().status)
        """,
        "client.py",
    )
    project.write(f"""
        target: local
        systems: [a]
        workloads:
          web: &web
            family: server
            server: {sys.executable} -m http.server --bind 127.0.0.1 -d $SERVER_DIR $PORT
            command: {sys.executable} client.py
            parser: mine.py:parse
          dead: {{<<: *web, server: "echo bad config; exit 1"}}
    """)
    report = project.run("repeats=1", status=1)
    assert one(report["measurements"], metric="server_seconds_per_request")["value"] > 0
    assert re.search("bad config\n.*ended before it listened", one(report["failures"])["reason"])


def test_the_microbenchmarks_run_on_the_host(project):
    project.write("target: local\nsystems: [a]\nworkloads: [osbench, syscalls]")
    report = project.run("repeats=1", "effort=1")
    assert [m["metric"] for m in report["measurements"]] == ["seconds_per_op"] * 22


def test_small_commands(project):
    assert "linux-5.11" in harness("list").stdout
    assert "Did you mean 'report'" in harness("reprot", status=2).stderr
    assert "Did you mean 'quickstart'" in harness("run", "experiment=quikstart", status=2).stderr
    assert "is not a run" in harness("report", project.folder, status=2).stderr
    project.write("target: local\nsystems: {a: {env: {N: 7}}}\nworkloads: [osbench]")
    assert re.search(
        r"osbench: /\S+/bin/osbench", harness("build", f"experiment={project.file}").stdout
    )
    shell = harness(
        *("shell", f"experiment={project.file}"),
        input="echo N=$N; command -v osbench",
        env=os.environ | {"SHELL": "sh"},
    )
    assert re.search(r"N=7\n.*bin/osbench", shell.stdout)


def test_counters_are_recorded_as_their_rise(project):
    file = project.write("hits 5\nidle: 7\nnot a counter\n", "counters.txt")
    project.write(f"""
    target: local
    systems: {{plain: {{}}, counted: {{counters: "{file}"}}}}
    workloads:
      bump: {{command: "awk '/hits/ {{$2 += 3}} 1' counters.txt >new; mv new counters.txt"}}
    """)
    report = project.run("repeats=2")
    rises = {(m["system"], m["metric"]): m["value"] for m in report["measurements"]}
    assert rises["counted", "counters.hits"] == 3
    assert rises["counted", "counters.idle"] == 0
    assert ("plain", "counters.hits") not in rises
    assert [c["metric"] for c in report["comparisons"]] == ["time_seconds"]
    page = (project.run_dir / "report.html").read_text()
    assert "Counters of counted" in page and ">hits<" in page and ">idle<" not in page


def test_missing_counters_fail_the_sample(project):
    project.write(
        "target: local\nsystems: {a: {counters: /no/such}}\nworkloads: {w: {command: id}}"
    )
    (failure,) = project.run("repeats=1", status=1)["failures"]
    assert "`counters` file cannot be read" in failure["reason"]


def test_a_recipe_reads_its_kernels_source_and_follows_an_edit(project):
    project.write("", "linux/Kconfig")
    project.write("""
    target: local
    systems: [a]
    workloads:
      w:
        build: {kernel: {tree: linux}, command: cp "$KERNEL_SOURCE/tool" ., products: tool}
        command: tool
        parser: metrics
    """)
    for number in (1, 2):
        project.write(f"#!/bin/sh\necho metric: n {number} count", "linux/tool", executable=True)
        project.run_dir = project.folder / f"run{number}"
        assert project.run("repeats=1")["measurements"][0]["value"] == number


def test_many_checks_are_shown_as_a_matrix_that_hides_no_failure(project):
    checks = "".join(
        f"  c{n}: {{command: 'echo outcome: $SEEN', expect: {{a: allowed, b: {expected}}}}}\n"
        for n, expected in enumerate(["allowed", *["blocked"] * 12])
    )
    systems = "{a: {env: {SEEN: allowed}}, b: {env: {SEEN: blocked}}}"
    project.write(f"target: local\nsystems: {systems}\nchecks:\n{checks}")
    lines = [line.split() for line in harness(*project.arguments(), status=1).stdout.splitlines()]
    assert ["c0", "allowed", "FAILED:", "blocked"] in lines
    assert ["c12", "allowed", "blocked"] in lines
    assert [line[:2] for line in lines if "hardware" in line] == [["c0", "b"]]


def test_a_static_figure_is_labelled_so_on_any_target(project):
    project.write("""
        target: local
        repeats: 2
        systems: {small: {env: {N: 2}}, large: {env: {N: 3}}}
        workloads:
          size: {command: "echo metric: text $N B", parser: metrics, static: true}
          timed: {command: "true"}
    """)
    costs = project.run()["comparisons"]
    assert one(costs, workload="size", fidelity="static")["cost"] == pytest.approx(1.5)
    assert one(costs, workload="timed")["fidelity"] == "hardware"
    tables = harness("report", project.run_dir).stdout.split("\n\n")
    for fidelity, workload in {"static": "size", "hardware": "timed"}.items():
        (table,) = (text for text in tables if f"against small ({fidelity})" in text)
        assert {row.split()[0] for row in table.splitlines()[2:]} == {workload}
    error = harness(*project.arguments("+workloads.size.category=micro"), status=2).stderr
    assert "remove `category`" in error
