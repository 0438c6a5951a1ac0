"""envcheck's speed, beside its peers. Usage: python benchmarks/run.py [PART]...

The parts are the methods of `Benchmarks`.
Everything is built in a temporary folder, from conda-forge and PyPI. Run it on an idle machine.
"""

import ast
import gc
import os
import shutil
import sys
import time
from pathlib import Path

import corpus
from timing import cpu_seconds, medians, once, peak_megabytes, ratio

from envcheck.base.cache import Cache
from envcheck.base.files import file_digest, scratch
from envcheck.check.catalog.loading import load_catalog
from envcheck.project.project import Project
from envcheck.project.scan.files import source_files
from envcheck.project.scan.scanning import scan_project
from envcheck.solve.recipes import StackBuilder

HERE = Path(__file__).resolve().parent
ENVCHECK = Path(sys.executable).with_name("envcheck")
LIBRARIES = (
    "import numpy, scipy.stats, scipy.signal, scipy.sparse, scipy.interpolate, "
    "pandas, sklearn.ensemble, sklearn.linear_model"
)
MODULE = "import numpy as np\n\n\ndef mean(values):\n" + "    values = np.sort(np.asarray(values))\n" * 40
STACKS = (
    "python=3.12 numpy==1.26.4 pandas==2.2.3 scikit-learn==1.4.2 scipy==1.13.1",
    "python=3.12 numpy==2.2.6 pandas==3.0.2 scikit-learn==1.7.2 scipy==1.16.3",
)


class Benchmarks:
    """The typical stack, and the peers held to conda-forge."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.prefix = folder / "typical"
        self.tools = StackBuilder().build("python=3.12 conda:conda conda:pixi conda:micromamba").parent
        shutil.copy(HERE / "typical.yml", folder / "environment.yml")
        (folder / "condarc").write_text(
            "channels: [conda-forge]\ndefault_channels: []\nnumber_channel_notices: 0\nregister_envs: false\n"
        )
        (folder / "map.json").write_text("{}")
        (folder / "envcheck.toml").write_text('device = "cpu"\n')
        self.env = os.environ | {
            "CONDARC": str(folder / "condarc"),
            "ENVCHECK_CACHE_DIR": str(folder / "cache"),
            "PIXI_NO_PROGRESS": "true",
        }
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # Else every Python tool would be timed compiling itself.
        if "SSL_CERT_FILE" in self.env:  # conda-forge's builds would trust only their own certificates.
            self.env["MAMBA_SSL_VERIFY"] = self.env["SSL_CERT_FILE"]
        self.env.setdefault("MAMBA_ROOT_PREFIX", str(self.tools.parent / "mamba-root"))

    def stack(self) -> Path:
        """The typical stack as micromamba builds it."""
        if not self.prefix.exists():
            once(
                [self.tools / "micromamba", "create", "-qy", "-p", self.prefix, "-f", "environment.yml"],
                self.folder,
                self.env,
            )
        return self.prefix

    def verify(self) -> None:
        verify = [ENVCHECK, "verify", "--prefix", self.stack()]
        checks = ["altered-files", "missing-files", "consistency", "pinned"]
        commands = {
            "`verify`, repeated": verify,
            "`verify --no-probes --no-cache`": [*verify, "--no-probes", "--no-cache"],
            "the same with `--files`": [*verify, "--no-probes", "--no-cache", "--files"],
            "`conda compare`": [self.tools / "conda", "compare", "-p", self.prefix, "environment.yml"],
            "`conda doctor`": [self.tools / "conda", "doctor", "-p", self.prefix, *checks],
        }
        times = medians(commands, self.folder, self.env, 5)
        for ours, theirs, target in zip(
            list(commands), ["`conda compare`"] * 2 + ["`conda doctor`"], (0.06, 0.2, 0.3), strict=False
        ):
            ratio(times, ours, theirs, target)
        print(
            "peak memory of `verify --no-probes --no-cache`: "
            f"{peak_megabytes(list(commands.values())[1], self.folder, self.env):.0f} MB"
        )

    def edit(self) -> None:
        project = self.folder / "thousand"
        project.mkdir()
        shutil.copy(self.folder / "environment.yml", project)
        shutil.copy(self.folder / "envcheck.toml", project)
        for number in range(1000):
            (project / f"module{number}.py").write_text(MODULE)
        once(["git", "init", "-q"], project, self.env)
        verify = [ENVCHECK, "verify", "--prefix", self.stack()]
        after = ["sh", "-c", 'echo "$0" >> module500.py && exec "$@"']
        commands = {
            "`verify` after an edit, among 1,000 files": [*after, "total = mean([1, 2])", *verify],
            "the same, where the edit uses a new name": [
                "sh",
                "-c",
                'echo "np.sum(x, k$$=1)" >> module9.py && exec "$@"',
                "sh",
                *verify,
            ],
            "`conda compare`": [self.tools / "conda", "compare", "-p", self.prefix, "environment.yml"],
        }
        times = medians(commands, project, self.env, 5)
        for ours, target in zip(commands, (0.15, 0.2), strict=False):
            ratio(times, ours, "`conda compare`", target)
        shutil.rmtree(project)  # The later parts would scan it as their own code.

    def watch(self) -> None:
        old, new = (StackBuilder().build(text) for text in STACKS)
        for script in ("train.py", "arrays.py", "loop.py"):
            shutil.copy(HERE / "programs" / script, self.folder)
        run = [ENVCHECK, "run", "--python", old]
        for name, flags, target in (
            ("train.py", [], 1.05),
            ("arrays.py", ["--record=a.json"], 2),
            ("loop.py", ["--record=a.json"], 2),
        ):
            commands = {
                f"`{' '.join(['run', *flags])}` of {name}": [*run, *flags, "--", "python", name],
                "it alone": [old, name],
            }
            times = medians(commands, self.folder, self.env, 5)
            ratio(times, *commands, target if flags else round(target + 0.3 / times["it alone"], 2))
        commands = {
            "`compare` of arrays.py": [ENVCHECK, "compare", old, new, "--", "python", "arrays.py"],
            "it alone on both sides": ["sh", "-c", '"$0" arrays.py && "$1" arrays.py', old, new],
        }
        ratio(medians(commands, self.folder, self.env, 3), *commands, 1.3)

    def results(self) -> None:
        project = self.folder / "results"
        project.mkdir()
        shutil.copy(HERE / "programs" / "large.py", project)
        compare = [ENVCHECK, "compare", *map(StackBuilder().build, STACKS), "--", "python", "large.py"]
        commands = {f"`compare` of {size} MB of text": [*compare, "text", str(size)] for size in (20, 2)}
        ratio(medians(commands, project, self.env, 3), *commands, 12)
        peak = peak_megabytes([*compare, "array", "1000"], project, self.env)
        print(f"peak memory of `compare` of a 1 GB array that differs in its last bits: {peak:.0f} MB")

    def trial(self) -> None:
        project = self.folder / "trial"
        (project / "data").mkdir(parents=True)
        shutil.copy(HERE / "programs" / "files.py", project)
        python = StackBuilder().build("python=3.12")
        compare = [ENVCHECK, "compare", python, python, "--", "python", "files.py"]
        many, few = (cpu_seconds([*compare, str(files)], project, self.env) for files in (10_000, 1000))
        times = {"`compare` of 10,000 written files, in CPU time": many, "of 1,000": few}
        ratio(times, *times, 12)
        with open(project / "data/large.bin", "wb") as stream:
            stream.truncate(20 * 10**9)
        for number in range(50_000):
            (project / f"data/{number}.txt").write_text("1")
        seconds = medians({"compare": [*compare, "1"]}, project, self.env, 3)["compare"]
        print(f"a whole `compare` beside 20 GB of data and 50,000 small files: {seconds:.2f} s; the target is 2 s")
        shutil.rmtree(project)

    def cluster(self) -> None:
        once([sys.executable, HERE / "cluster.py", self.stack()], self.folder, self.env)
        print((self.folder / "output.log").read_text(), end="")

    def probes(self) -> None:
        python = self.stack() / "bin" / "python"
        commands = {
            "`probe --no-cache`": [ENVCHECK, "probe", "--prefix", self.prefix, "--no-cache"],
            "importing the submodules that the probes use": [python, "-c", LIBRARIES],
            "`import numpy, scipy, pandas, sklearn`": [python, "-c", "import numpy, scipy, pandas, sklearn"],
        }
        times = medians(commands, self.folder, self.env, 3)
        for baseline in list(commands)[1:]:
            ratio(times, "`probe --no-cache`", baseline, 2)

    def first(self) -> None:
        (self.folder / "short.py").write_text("import pandas\nprint(pandas.Series(range(2_000_000)).map(str).size)\n")
        alone = '"$1/bin/python" short.py && "$0" probe numpy pandas --prefix "$1" --no-cache'
        commands = {
            "a first `run`": [ENVCHECK, "run", "--prefix", self.stack(), "--no-cache", "--", "python", "short.py"],
            "the program, and the probes of what it imports": ["sh", "-c", alone, ENVCHECK, self.prefix],
        }
        ratio(medians(commands, self.folder, self.env, 5), *commands, 1.2)
        (self.folder / "short.py").unlink()

    def scan(self) -> None:
        (source,) = self.stack().glob("lib/python3.11/site-packages/pandas")
        faults = load_catalog(Cache(enabled=False)).values()
        gc.set_threshold(200_000)  # As the command does. It serves `ast.parse` too.
        started = time.perf_counter()
        scan_project(Project(source), (api for fault in faults for api in fault.apis), Cache(enabled=False))
        scanned = time.perf_counter()
        for name in (names := [name for name in source_files(source) if name.endswith(".py")]):
            ast.parse((source / name).read_bytes())
        ours = f"scan of pandas' {len(names)} files for every entry"
        ratio({ours: scanned - started, "`ast.parse`": time.perf_counter() - scanned}, ours, "`ast.parse`", 1)

    def scale(self) -> None:
        commands = {}
        for size in (3000, 300):
            prefix = self.folder / f"venv-{size}"
            once([sys.executable, "-m", "venv", "--without-pip", prefix], self.folder, self.env)
            (site,) = prefix.glob("lib/python*/site-packages")
            for number in range(size):
                (site / f"p{number}-1.0.dist-info").mkdir()
                (site / f"p{number}-1.0.dist-info/METADATA").write_text(
                    f"Name: p{number}\nVersion: 1.0\nRequires-Dist: p{number // 2}>=1\n"
                )
                (site / f"p{number}-1.0.dist-info/RECORD").write_text(f"p{number}.py,,\n")
            (prefix / "requirements.txt").write_text("".join(f"p{number}>=0.{number}\n" for number in range(size)))
            commands[f"`verify` of {size} packages"] = [
                ENVCHECK,
                "verify",
                prefix / "requirements.txt",
                "--prefix",
                prefix,
                "--no-probes",
                "--no-cache",
            ]
        ratio(medians(commands, self.folder, self.env, 3), *commands, 10)
        commands = {}
        for size in (4000, 400):
            (self.folder / f"{size}.txt").write_text("".join(f"absent{number}\n" for number in range(size)))
            verify = [ENVCHECK, "verify", f"{size}.txt", "--prefix", prefix, "--no-probes", "--no-cache"]
            commands[f"`verify` with {size} missing"] = ["sh", "-c", '"$@"; [ $? = 1 ]', "sh", *verify]
        ratio(medians(commands, self.folder, self.env, 3), *commands, 10)

    def lock(self) -> None:
        (self.folder / "pixi.toml").write_text(
            '[workspace]\nchannels = ["conda-forge"]\nplatforms = ["linux-64"]\n'
            'conda-pypi-map = { conda-forge = "map.json" }\n'
            '[dependencies]\npython = "3.11.*"\n'
            + "".join(f'{name} = "*"\n' for name in ("numpy", "scipy", "pandas", "scikit-learn", "matplotlib", "pip"))
            + '[pypi-dependencies]\ntabulate = "==0.9.0"\nimbalanced-learn = "*"\nrequests = ">=2.31"\n'
        )
        conda_lock = StackBuilder().build("python=3.12 conda-lock==4.0.3").with_name("conda-lock")
        theirs = [
            "--conda",
            self.tools / "micromamba",
            "--pypi_to_conda_lookup_file",
            (self.folder / "map.json").as_uri(),
        ]
        afresh = ["sh", "-c", 'rm -f "$0" && exec "$@"']
        commands = {
            "`lock --no-prove`": [*afresh, "ours.yml", ENVCHECK, "lock", "--no-prove", "-o", "ours.yml"],
            "the same with `--refresh`": [
                *afresh,
                "ours.yml",
                ENVCHECK,
                "lock",
                "--no-prove",
                "--refresh",
                "-o",
                "ours.yml",
            ],
            "`pixi lock`": [*afresh, "pixi.lock", self.tools / "pixi", "lock"],
            "`conda-lock lock`": [
                *afresh,
                "theirs.yml",
                conda_lock,
                "lock",
                "-f",
                "environment.yml",
                "-p",
                "linux-64",
                "--lockfile",
                "theirs.yml",
                *theirs,
            ],
        }
        times = medians(commands, self.folder, self.env, 9)  # Downloads make these times vary more.
        ratio(times, "`lock --no-prove`", "`pixi lock`", 0.9)
        ratio(times, "the same with `--refresh`", "`pixi lock`", 0.9)
        ratio(times, "`lock --no-prove`", "`conda-lock lock`", 0.4)

    def pack(self) -> None:
        project = self.folder / "packed"
        project.mkdir()
        shutil.copy(self.folder / "environment.yml", project)
        for words in (["lock", "--no-prove"], ["pack", "-o", "ours.tar"]):
            once([ENVCHECK, *words], project, self.env)
        (project / "files").mkdir()
        once(["tar", "xf", "ours.tar", "-C", "files"], project, self.env)
        commands = {"`pack`": [ENVCHECK, "pack", "-o", "ours.tar"], "`tar`": ["tar", "cf", "plain.tar", "files"]}
        times = medians(commands, project, self.env, 3)
        ratio(times, *commands, round(2 + 2 / times["`tar`"], 1))
        print(f"the archive has {(project / 'ours.tar').stat().st_size / 1e6:.0f} MB")
        wheel = project / "large-1-py3-none-any.whl"
        with open(wheel, "wb") as stream:
            stream.truncate(5 * 10**9)
        entry = (
            f'[[packages]]\nname = "large"\nversion = "1"\nwheels = '
            f'[{{path = "{wheel.name}", hashes = {{sha256 = "{file_digest(wheel)}"}}}}]'
        )
        (project / "pylock.toml").write_text(f'lock-version = "1.0"\ncreated-by = "benchmark"\n{entry}\n')
        large = [ENVCHECK, "pack", "pylock.toml", "--no-python", "-o", "ours.tar"]
        peak = peak_megabytes(large, project, self.env)
        print(f"peak memory of `pack` of {(project / 'ours.tar').stat().st_size / 1e9:.1f} GB: {peak:.0f} MB")
        shutil.rmtree(project)

    def corpus(self) -> None:
        corpus.report(ENVCHECK, self.folder, self.env)


if __name__ == "__main__":
    with scratch() as work:
        bench = Benchmarks(work)
        print("| envcheck | median | beside | median | ratio | target |\n|---|---|---|---|---|---|")
        for name in sys.argv[1:] or (
            "verify",
            "edit",
            "probes",
            "first",
            "scan",
            "scale",
            "lock",
            "watch",
            "results",
            "trial",
            "pack",
            "cluster",
            "corpus",
        ):
            getattr(bench, name)()
