"""Secrets are found by name and by form, and neither a run nor its export holds one.

Every secret here is made up.
"""

import gzip
import json
import os
import tarfile

import pytest
from helpers import REPOSITORY, git, harness, one

from harness.build.cache import Cache, key_of
from harness.build.kernel.tree_index import index_tree
from harness.model.kernel import Kernel
from harness.runner import inputs, kernel_packing
from harness.store import credential_files, logs, secrets
from harness.store.manifest import Inputs
from harness.store.scrubbing import Scrubber
from harness.store.secret_names import is_secret
from harness.support.errors import HarnessError

VALUE = "made-up-0000"
# In parts, so that no scanner takes this file for a leak.
GITHUB = "ghp" + "_" + "madeUp00" * 4 + "0000"
KEY = "-----BEGIN {0}-----\n{1}\n-----END {0}-----".format("OPENSSH PRIVATE KEY", "bWFkZS11cA" * 6)
SCRUB = Scrubber([])
LOCAL = "target: local\nrepeats: 1\n"


def holders(folder, text=VALUE):
    files = filter(os.path.isfile, folder.rglob("*"))
    return [file for file in files if text.encode() in file.read_bytes()]


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        *((name, "hunter", True) for name in ("DB_PASS", "MYSQL_PWD", "GITHUB_PAT", "SSHPASS")),
        *((name, VALUE, True) for name in ("PGPASSWORD", "apiKey", "FOO_PASS", "TOKEN_PROD")),
        *((name, VALUE, True) for name in ("DB_PASSWORD2", "SECRET_VALUE", "OPENAI_KEY")),
        ("DB_PASSWORD", "$ecretword", True),
        ("ENCRYPTION_KEY", "0123abcd" * 8, True),
        ("STRIPE_KEY", "made-up-key-0000", True),
        *((name, VALUE, False) for name in ("PASSES", "COMPASS", "TOKENS", "KEY_SIZE", "PATH")),
        ("PWD", "/home/bench2/work", False),
        ("PASS", "2", False),
        ("PASS", "mem2reg", False),
        ("LLVM_PASS", "instcombine2", False),
        ("MAX_TOKEN", "512", False),
        ("USE_PASSWORD", "true", False),
        ("TOKEN_FILE", "token-0000", False),
        ("BUILD_KEY", "0123abcd" * 8, False),
    ],
)
def test_a_variable_is_a_secret_by_its_name(name, value, expected):
    assert is_secret(name, value) == expected


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            (text, VALUE)
            for text in (
                "postgres://bench:{}@db/bench",
                "redis://:{}@db",
                "https://host/corpus.tar?ref=main&private_token={}&x=1",
                "load --password {} -n 3",
                "load --api-key='{}'",
                "DB_PASS={} load",
                "cifs.password={} quiet",
                'curl -H "Authorization: Bearer {}" host',
                "curl -s -u bench:{} host",
                "mysql -u root -p{} bench",
                "redis-benchmark -n 9 -a {}",
                "ipmitool -H bmc1 -U admin -P {} power reset",
                "sshpass -p {} ssh host",
                '{{"client_secret": "{}"}}',
                "[db]\npassword = {}\n",
                "api_token: {}\n",
                "machine host login me password {}",
                "DB_PASSWORD=${{DB_PASSWORD:-{}}}",
                "DB_PASSWORD ?= {}\n",
                "ENV DB_PASSWORD {}\n",
                '#define API_KEY "{}"',
                'os.environ["API_KEY"] = "{}"',
                "<password>{}</password>",
                "ab -n 9 -A admin:{} http://host/",
                "bench:{}@tcp(db)/bench",
                "Server=db;Uid=me;Pwd={};",
            )
        ),
        ("load --password={}", "correcthorse"),
        ("DB_PASSWORD={} load", "correct_horse_battery"),
        ("load --password={}", "Summer.Time2024"),
        ("password: {}\n", "hunter2_prod"),
        ("fetch {}.", GITHUB),
        ("id {}", "AKIA" + "MADEUP00" * 2),
        ("got {}", "eyJhbGciOiJub25lIn0.eyJtYWRlIjoidXAifQ.bWFkZS11cA"),
        ("before\n{}\nafter", KEY),
    ],
)
def test_a_secret_is_blanked_by_its_form(text, secret):
    blanked = text.format("<redacted>")
    assert SCRUB(text.format(secret)) == blanked == SCRUB(blanked)


@pytest.mark.parametrize(
    "text",
    [
        "PASS=2 PASSES=100000 TOKENS=512 KEY_SIZE=2048bit PWD=/srv/bench2 COMPASS=north-north-2",
        "sha256=" + "0123abcd" * 8,
        "PASS: test_copy_2048",
        "load --password $DB_PASSWORD --token ${TOKEN} --password-file secrets/db2.txt",
        "postgres://bench:$PGPASSWORD@db:5432/bench and ssh://git@host:22/linux.git",
        "Password: incorrect",
        "token = next_token(lexer2);\n.set_key = ath9k_set_key,\nuser_token = note2->token;",
        "connect(password=password, access_token=token_2)",
        "secret=0x5ec2e71",
        'const char *secret = "TOPSECRET123";',
        '"inherited-secret": "allowed", "exit_creds":7.29e-06',
        'puts("-----BEGIN RSA PRIVATE KEY-----\\n");',
        "mysqld --port 3306 && mysql -P3306 -p$MYSQL_PWD",
    ],
)
def test_an_innocent_text_stays(text):
    assert SCRUB(text) == text


def test_nothing_that_is_shipped_looks_like_a_secret():
    folders = ("benchmarks", "chipyard-config", "experiments", "guest", "kernel", "notebooks")
    files = [REPOSITORY / name for name in git(REPOSITORY, "ls-files", *folders).splitlines()]
    assert files
    assert [file for file in files if credential_files.objection(file, SCRUB)] == []


def test_an_experiment_gets_its_secrets_back(project, monkeypatch):
    project.write(f"""
        target: {{kind: "mine.py:Target", login: {{password: {VALUE}-t}}}}
        systems:
          a: {{env: {{DB_PASS: {VALUE}-a, URL: "db://me:{VALUE}-u@one"}}, setup: join {GITHUB}}}
          b: {{env: {{DB_PASS: {VALUE}-b}}, boot_args: [quiet, cifs.password={VALUE}-k]}}
        workloads:
          w:
            command: load -x {VALUE}-a
            env: {{PASS: "2"}}
            params: {{token: [short, long]}}
            build: {{command: fetch --token {VALUE}-r, products: load}}
    """)
    experiment = project.load()
    stored = secrets.without_secrets(experiment)
    assert VALUE not in stored.model_dump_json() and GITHUB not in stored.model_dump_json()
    assert stored.systems["a"].env["URL"] == "<redacted>"
    assert stored.systems["a"].env["DB_PASS"] != stored.systems["b"].env["DB_PASS"]
    assert stored.workloads["w"].env == {"PASS": "2"}
    with pytest.raises(HarnessError, match=r"URL \(for systems.a.env.URL\).*systems.b.boot_args"):
        secrets.with_secrets(stored)
    for name, value in secrets.secret_values([experiment]).items():
        monkeypatch.setenv(name, value)
    assert secrets.with_secrets(stored).model_dump() == experiment.model_dump()


def test_a_secret_is_refused_as_a_parameter(project):
    project.write(f"{LOCAL}systems: [a]\nworkloads: {{w: {{command: ls, params: {{at: x}}}}}}")
    with pytest.raises(HarnessError, match=r"workloads\.w\.params\.at looks like a secret"):
        secrets.without_secrets(project.load(f"workloads.w.params.at=db://me:{VALUE}@one"))


def test_a_compilers_pass_is_no_password(project):
    workload = "{command: 'true', params: {pass: [loop-unroll-and-jam, x86-pseudo-expand]}}"
    project.write(f"{LOCAL}systems: [a]\nworkloads: {{w: {workload}}}")
    assert "pass=x86-pseudo-expand" in harness(*project.arguments("dry_run=true")).stdout


def test_a_run_and_its_export_hold_no_secret_and_can_be_repeated(project, tmp_path):
    project.write(f"""{LOCAL}systems: {{a: {{env: {{URL: "db://me:{VALUE}-u@one"}}}}}}
workloads:
  w:
    command: sh work.sh --password {VALUE}-c
    files: data
    parser: metrics
""")
    project.write('echo "$URL $2" >&2; echo "metric: size ${#2} B"', "work.sh")
    for name, text in {".env": "A=1", "deploy": KEY, "notes": f"{VALUE}-e", "text": "1"}.items():
        project.write(text, f"data/{name}")
    git(project.folder, "init", "--quiet")
    git(project.folder, "commit", "--allow-empty", "--message", f"Use token={VALUE}-s")
    override = f"+systems.a.env.FLAGS=--api-key={VALUE}-o"
    caller = os.environ | {"API_TOKEN": f"{VALUE}-e"}
    plan = harness(*project.arguments(override, "dry_run=true"), env=caller).stdout
    assert "URL=<redacted>" in plan and VALUE not in plan
    project.run(override, env=caller)
    said = harness("export", project.run_dir, "--out", tmp_path / "export").stderr
    for folder in (project.run_dir, tmp_path / "export"):
        assert holders(folder) == []
        assert [file.name for file in folder.glob("inputs/own/data/*")] == ["text"]
    assert all(f"Left out: own/data/{name}," in said for name in (".env", "deploy", "notes"))

    again = ("rerun", tmp_path / "export", f"run_dir={tmp_path}/again", "--json")
    asked = harness(*again, status=2).stderr
    assert "HARNESS_SECRET_1 (for workloads.w.command)" in asked
    given = {"URL": "db://", "FLAGS": "", "HARNESS_SECRET_1": f"{VALUE}-c"}
    repeat = harness(*again, env=os.environ | given)
    assert one(json.loads(repeat.stdout)["measurements"])["value"] == len(f"{VALUE}-c")
    assert "put your own at inputs/own/data/.env" in repeat.stderr


def test_what_an_earlier_release_stored_is_not_passed_on(project, tmp_path):
    project.write(f"""{LOCAL}systems: {{a: {{env: {{DB_PASS: "1"}}}}}}
workloads: {{w: {{command: echo PLACE >&2; false, params: {{at: PLACE-2}}, files: data}}}}""")
    project.write("1", "data/kept")
    project.write("1", "data/withheld")
    project.run(status=1)
    manifest = project.run_dir / "run.json"
    for file in (manifest, *project.run_dir.glob("blocks/*")):
        text = file.read_text().replace("PLACE-2", f"db://me:{VALUE}-p@one")
        file.write_text(
            text.replace('"DB_PASS": "1"', '"DB_PASS": "PLACE"').replace("PLACE", VALUE)
        )
    (project.run_dir / "logs/boot.log").write_text(f"qemu -append {VALUE}\n")
    (project.run_dir / "inputs/own/data/withheld").unlink()
    said = harness("export", project.run_dir, "--out", tmp_path / "export").stderr
    assert "Left out: own/data/withheld" in said and "kept" not in said
    harness("report", tmp_path / "export", status=1)
    assert holders(tmp_path / "export") == []
    harness("report", project.run_dir, status=1)
    assert VALUE not in (project.run_dir / "report.html").read_text()


def test_an_import_holds_no_secret(project):
    rows = (f"{system},{n},ms,load db://me:{VALUE}@one" for system in "ab" for n in (1, 2))
    table = project.write("\n".join(["system,value,unit,command", *rows]), "samples.csv")
    harness("import", "csv", table, "--run-dir", project.run_dir)
    assert holders(project.run_dir) == []
    (copy,) = project.run_dir.glob("logs/*")
    assert "db://me:<redacted>@one" in copy.read_text()


def test_a_known_secret_is_blanked_however_it_is_spelt():
    scrub = Scrubber(['made/up "0000', KEY])
    for text in ("made%2Fup%20%220000", r"made/up \"0000", KEY.splitlines()[1]):
        assert scrub(text) == "<redacted>"
    saved = logs.cleaned('a,made/up "0000'.encode("utf-16"), scrub)
    assert saved.decode("utf-16") == "a,<redacted>"


@pytest.mark.boot
def test_a_boot_leaves_no_secret_in_the_run(project):
    project.write(f"""
        kernel: debian-cloud
        repeats: 1
        systems: {{a: {{boot_args: rootflags=password={VALUE}, setup: "true --token {VALUE}-s"}}}}
        workloads: {{w: {{command: cat /proc/cmdline}}}}
    """)
    project.run()
    assert holders(project.run_dir) == []
    qemus_command = (project.run_dir / "logs/0001-a.log").read_text().partition("\n")[0]
    assert "rootflags=password=<redacted>" in qemus_command
    assert "rootflags=password=<redacted>" in one(project.stored())["stdout"]


@pytest.mark.parametrize(
    ("name", "content", "is_credential"),
    [
        *(
            (name, b"", True)
            for name in (".env.local", "prod.env", ".netrc", "id_rsa", ".aws/config")
        ),
        *((name, b"", False) for name in (".env.example", "id_rsa.pub", "token.c", "secret.txt")),
        ("server.pem", KEY.encode(), True),
        ("server.pem", KEY.replace("OPENSSH PRIVATE KEY", "CERTIFICATE").encode(), False),
        ("windows.txt", f"DB_PASS={VALUE}".encode("utf-16"), True),
        ("dump.sql.gz", gzip.compress(GITHUB.encode() * 9, mtime=0), True),
        ("misnamed.gz", b"plain text", False),
        ("large", b"\0" * ((4 << 20) - 20) + GITHUB.encode(), True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_credential_is_known_by_its_name_or_its_content(tmp_path, name, content, is_credential):
    file = tmp_path / name
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content)
    assert bool(credential_files.objection(file, SCRUB)) == is_credential


def test_a_file_too_large_to_keep_is_searched_while_its_secret_is_known(project, monkeypatch):
    monkeypatch.setattr(inputs, "MOST_BYTES_KEPT", 1)
    project.write(f"a {VALUE}", "large")
    recorded = Inputs(roots={"own": str(project.folder)}, files={"own/large": ""})
    project.run_dir.mkdir()
    inputs.keep(recorded, project.run_dir, Scrubber([VALUE]))
    assert list(credential_files.withheld(project.run_dir)) == ["own/large"]


@pytest.mark.parametrize("kind", ["tree", "git"])
def test_a_kernels_source_is_packed_without_credentials_or_its_gits_commands(project, kind):

    tree = project.folder / "linux"
    for name, text in {"Makefile": "all:", ".netrc": "", "scripts/up.sh": f"up {GITHUB}"}.items():
        project.write(text, f"linux/{name}")
    git(tree, "init", "--quiet")
    git(tree, "add", ".")
    git(tree, "commit", "--message", "The first")
    git(tree, "config", "filter.theirs.smudge", f"touch '{project.folder}/executed'")
    project.write("* filter=theirs", "linux/.git/info/attributes")
    sources = {
        "tree": (Kernel(tree=tree), key_of(index_tree(Cache(), tree, is_ours=False))),
        "git": (Kernel(git=str(tree), revision="HEAD"), git(tree, "rev-parse", "HEAD")),
    }
    file = project.folder / "linux.tar.gz"
    assert set(kernel_packing.pack(*sources[kind], file, SCRUB)) == {".netrc", "scripts/up.sh"}
    with tarfile.open(file) as packed:
        assert [member.name for member in packed if member.isreg()] == ["linux/Makefile"]
        assert packed.extractfile("linux/Makefile").read() == b"all:"
    assert not (project.folder / "executed").exists()
