"""The commands, their messages and their exit statuses."""

import json
import os
import pty
import re
import subprocess

import jsonschema
import pytest
import yaml

from program import ROOT, awkward_job, command, has_gpu, run, save, summary, undula

COMMANDS = [
    "init",
    "run",
    "check",
    "modes",
    "converge",
    "bench",
    "report",
    "convert",
    "schema",
    "info",
]
CONFIGS = [*ROOT.glob("examples/*/*.yaml"), *ROOT.glob("configs/bench/*.yaml")]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_shows_an_example(name):
    assert f"Example:\n  undula {name}" in undula(name, "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "--help"),
        (["chek"], "did you mean 'check'"),
        (["run"], "CONFIG is required"),
        (["run", "absent.yaml"], "absent.yaml: cannot be read"),
        (["run", "absent.yaml", "--backend", "tpu"], "--backend"),
        (["bench", "maxwel"], "did you mean 'maxwell'"),
        (["report", "absent"], "absent"),
    ],
)
def test_a_wrong_command_line_is_bad_input(arguments, words):
    assert words in undula(*arguments, status=2).stderr


@pytest.mark.parametrize("ranks", [1, 3])
def test_errors_are_printed_once_and_nothing_is_written(tmp_path, ranks):
    job = awkward_job()
    job["time"] = {"steps": 5, "step": "1 s"}
    job["grids"] = 1
    done = undula("run", save(tmp_path, job), ranks=ranks, status=2)
    assert len(re.findall(r"case\.yaml:\d+:\d+: ", done.stderr)) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["case.yaml"]


def test_a_job_too_large_for_this_machine_is_refused_by_run_but_planned_by_check(tmp_path):
    path = save(tmp_path, awkward_job() | {"monitors": {}})
    fine = ["--set", "grid.spacing=2 mm"]
    assert re.search(r"needs .*TiB of memory", undula("run", path, *fine, status=2).stderr)
    assert not (tmp_path / "case.out").exists()
    plan = undula("check", path, *fine, "--ranks", 4096).stdout
    assert "11594 x 8500 x 9500" in plan
    assert re.search(r"memory +[5-9]\.\d GiB per rank", plan)


def test_check_foresees_the_memory_that_a_run_takes(tmp_path):
    bench = ROOT / "configs" / "bench" / "maxwell_256.yaml"
    planned = float(re.search(r"memory +(\d+) MiB", undula("check", bench).stdout)[1]) * 2**20
    undula("run", bench, "-o", tmp_path, "--set", "time.steps=2", "--backend", "cpu")
    assert summary(tmp_path)["peak_bytes_per_rank"] == pytest.approx(planned, rel=0.1)
    assert planned / 256**3 < 32


def test_check_draws_the_model(tmp_path):
    undula("check", save(tmp_path, awkward_job()), "-o", tmp_path / "model")
    assert (tmp_path / "model" / "model.png").read_bytes().startswith(b"\x89PNG")


def test_a_source_that_drives_nothing_is_warned_of(tmp_path):
    job = awkward_job(2)
    job["sources"][0] |= {"position": [5, 5, 0], "direction": [1, 0, 0]}
    assert undula("run", save(tmp_path, job)).stderr.count("drives nothing") == 1


def test_without_a_gpu_auto_says_so_and_cuda_is_refused(tmp_path):
    path = save(tmp_path, awkward_job(2))
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""} if has_gpu() else None
    refused = undula("run", path, "--backend", "cuda", status=2, env=hidden)
    assert refused.stderr.startswith("--backend cuda: ")
    assert "auto chose the CPU because" in undula("run", path, env=hidden).stdout


def test_the_instruction_set_can_be_chosen(tmp_path):
    output = run(tmp_path, awkward_job(2), "--instruction-set", "portable")
    assert summary(output)["device"].startswith("portable")


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_value_may_come_from_a_file(tmp_path, ranks):
    check = ["check", save(tmp_path, awkward_job()), "--set", "time=@time.yaml"]
    options = {"cwd": tmp_path, "ranks": ranks}
    assert "time.yaml: cannot be read" in undula(*check, status=2, **options).stderr
    for text, message in [("\n", "the file is empty"), ("# none\n", "this holds no value")]:
        (tmp_path / "time.yaml").write_text(text)
        assert message in undula(*check, status=2, **options).stderr
    (tmp_path / "time.yaml").write_text("steps: 77\nstep: 1 ns\n")
    assert "77 steps, 77 ns" in undula(*check, **options).stdout
    (tmp_path / "time.yaml").write_text("steps: 77\nstep: 1 m\n")
    assert undula(*check, status=2, **options).stderr.startswith("--set time=..., line 2: step: ")


def test_a_terminal_gets_a_bar_and_a_log_does_not(tmp_path):
    path = save(tmp_path, awkward_job(500))
    screen, terminal = pty.openpty()
    subprocess.run(command("run", path), stdout=terminal, stderr=terminal, check=True)
    assert re.search(r"\[#+\.*\] +\d+% .*cell/s .* left", os.read(screen, 65536).decode())
    logged = undula("run", path, "--overwrite")
    assert "\033" not in logged.stdout + logged.stderr
    assert re.search(r"finished +500 steps in .* at .*cell/s", logged.stdout)


def test_bench_reports_its_share_of_the_copy_bandwidth():
    done = undula("bench", "maxwell_256", "--json", "--seconds", 0.5, "--backend", "cpu")
    (result,) = json.loads(done.stdout)
    assert result["cells"] == 256**3
    moved = result["cells_per_second"] * result["bytes_moved_per_cell"]
    share = moved / result["copy_bytes_per_second"]
    assert result["share_of_copy_bandwidth"] == pytest.approx(share)


def test_the_schema_accepts_our_configs_and_refuses_mistakes(tmp_path):
    schema = json.loads(undula("schema").stdout)
    resolved = run(tmp_path, awkward_job(2)) / "resolved.yaml"
    for path in [*CONFIGS, resolved]:
        jsonschema.validate(yaml.safe_load(path.read_text()), schema)
    job = awkward_job()
    job["sources"][0]["waveform"] = {"type": "ricker", "sigma": 1}
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(job, schema)


@pytest.mark.parametrize(
    ("flags", "path"), [([], "configs/undula.schema.json"), (["--markdown"], "docs/config.md")]
)
def test_the_generated_files_are_up_to_date(flags, path):
    remedy = f"run: undula schema {' '.join(flags)} > {path}"
    assert undula("schema", *flags).stdout == (ROOT / path).read_text(), remedy
