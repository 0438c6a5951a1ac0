"""Finding the uses of an API by name."""

import json

import pytest
from support.running import ROOT

from envcheck.base.values import replace
from envcheck.check.catalog.entry import read_entry
from envcheck.check.catalog.examples import misjudged_calls
from envcheck.check.catalog.patterns import parse_api
from envcheck.project.scan.files import source_files
from envcheck.project.scan.helper import scanned_elsewhere
from envcheck.project.scan.matching import Matcher
from envcheck.project.scan.parsing import parse
from envcheck.project.scan.scanning import scan_source
from envcheck.project.scan.sources import read_source

OUT = "numpy.matmul(out@3)"
INV = "scipy.linalg.inv(overwrite_a=True)"
TEXT = "numpy.loadtxt(dtype@2=str|'U'|numpy.str_, skiprows!=0)"
PANDAS = "import pandas as pd\n"


def scan(api, source, places=None):
    return [use for _, use in scan_source(source, Matcher([parse_api(api, ("pandas",))]), places).uses]


@pytest.mark.parametrize(
    ("api", "source", "uses"),
    [
        (OUT, "import numpy as np\nnp.matmul(a, b, out=c)", [(2, True)]),
        (OUT, "import os, numpy\nnumpy.matmul(f(a, 1), [b, 2], c)", [(2, True)]),
        (OUT, "from numpy import (add,\n    matmul as mm)\nmm(a,\n  b,  # c\n  out=c)", [(3, True)]),
        (OUT, "from numpy import *\nprint 'old', matmul(a, b, out=c)", [(2, True)]),
        (OUT, "import numpy as np\nxp = np\nx = \\\n  xp.matmul(a, b, out=c)", [(4, True)]),
        (OUT, "try: import numpy as np\nexcept E: pass\nf'{np.matmul(a, b, out=c)}'", [(3, True)]),
        (OUT, "import numpy as np\nnp.matmul(a, b, **options)", [(2, False)]),
        (OUT, "import numpy as np\nnp.matmul(a, g(b, out=c)); np.matmul(a, b, out=None); np.matmul(a, b,)", []),
        (OUT, "import numpy as np\n# np.matmul(a, b, c)\n'''\nnp.matmul(a, b, c)'''\n'np.matmul(a, b, c)'", []),
        (OUT, "import torch as np\nnp.matmul(a, b, out=c)", []),
        (OUT, "import numpy as np\nself.np.matmul(a, b, out=c)", []),
        (OUT, "from numpy import *\ndef matmul(a, b, out): pass\nmatmul(a, b, c)", []),
        (INV, "from scipy import linalg as la\nla.inv(a, overwrite_a=True)\nla.inv(a, overwrite_a=False)", [(2, True)]),
        (INV, "import scipy.linalg\nscipy.linalg.inv(a, overwrite_a=flag)", [(2, False)]),
        (
            "pandas.read_csv(engine='pyarrow')",
            'import pandas as pd\npd.read_csv(f, engine="pyarrow")\npd.read_csv(f, engine="c")',
            [(2, True)],
        ),
        ("numpy.linalg.svd", "from numpy.linalg import svd\nf(svd=1)\nmap(svd, rows)", [(3, True)]),
        ("?numpy.sign", "import numpy\nnumpy.sign(x)", [(2, False)]),
        (OUT, "import numpy as np\ndef f(np):\n    np.matmul(a, b, c)\ndef g():\n    np.matmul(a, b, c)", [(5, True)]),
        (OUT, "import numpy as np\n[np.matmul(a, b, c) for np in x]\nf(lambda np: np.matmul(a, b, c))", []),
        (OUT, "def f():\n    import numpy as np\ndef g():\n    np.matmul(a, b, c)", []),
        (OUT, "def f():\n    np.matmul(a, b, c)\nimport numpy as np", [(2, True)]),
        (OUT, "import numpy as np\nclass A:\n    np = 1\n    def f(self):\n        np.matmul(a, b, c)", [(5, True)]),
        (OUT, "import numpy as np\nnp = load()\nnp.matmul(a, b, c)", []),
        (OUT, "from .compat import numpy\nnumpy.matmul(a, b, c)", []),
        (
            OUT,
            "import numpy\ndef f(numpy):\n\tprint numpy.matmul(a, b, c)\nprint `numpy.matmul(a, 07, 1L)`",
            [(4, True)],
        ),
        (OUT, "import numpy\ns = '''(\n'''\ndef f[T](a: T):\n    $ = 1\n    numpy.matmul(a, b, c)", [(6, True)]),
        (OUT, "import numpy\n@f\nclass A[\n  T: B[C],\n](D):\n    x = numpy.matmul(a, b, c)", [(6, True)]),
        (
            OUT,
            "import numpy\n@f\nasync def g[T](numpy):\n    numpy.matmul(a, b, c)\nnumpy.matmul(a, b, c)",
            [(5, True)],
        ),
        (OUT, "import numpy\ntype A[T] = B[numpy.matmul(a, b, c)]", [(2, True)]),
        (OUT, "import numpy\nprint numpy.matmul(b'\\0', 'a\\n''b\\n', c)", [(2, True)]),
        (OUT, "import numpy\nprint r'''\n'''\nprint b'''\n\n''', numpy.matmul(a, b, c)", [(6, True)]),
        (TEXT, "import numpy as np\nnp.loadtxt(f, skiprows=1)\nnp.loadtxt(f, np.float32, skiprows=1)", []),
        (TEXT, "import numpy as np\nnp.loadtxt(f, str, skiprows=0)\nnp.loadtxt(f, dtype=float, skiprows=1)", []),
        (
            TEXT,
            "import numpy as np\nnp.loadtxt(f, str, skiprows=n)\nnp.loadtxt(f, t, skiprows=1)",
            [(2, True), (3, False)],
        ),
        (TEXT, "import numpy as np\nkind = np.str_\nnp.loadtxt(f, dtype=kind, skiprows=1)", [(3, True)]),
        ("numpy.roll(!axis@3)", "import numpy\nnumpy.roll(a, 1, 0)\nnumpy.roll(a, 1, axis=None)", [(3, True)]),
        ("??numpy.sign", "import numpy\nnumpy.sign(x)", []),
        ("?numpy.float16", "import numpy\nisinstance(x, numpy.float16)\ndef f(x: numpy.float16): pass", []),
        (".std", PANDAS + "pd.std(x)\npd.read_csv(f)\\\n  .std()\nstd(x)", [(4, False)]),
        (".std", PANDAS + "import numpy as np\nnp.ones(3).std()\ndef f(x):\n    x.std()\nload().std()", []),
        (".std", PANDAS + "def f(x: pd.Series):\n    (x + 1).std()", [(3, False)]),
        (".std", PANDAS + "def load():\n    return pd.read_csv(f)\ndef f(x):\n    x.std()\nf(load())", [(5, False)]),
        (".std", PANDAS + "class A:\n  def f(self): self.t.std()\n  def g(self): self.t = pd.Series()", [(3, False)]),
        (".str.find", PANDAS + "t = pd.read_csv(f)\nt['a'].str.find('x')\nt.name.find('x')", [(3, False)]),
        (".sort_index(level)", PANDAS + "t = pd.Series()\nt.sort_index()\nt.sort_index(level=0)", [(4, False)]),
    ],
)
def test_uses(api, source, uses):
    found = [use for use in scan(api, source) if use.chance != "remote" and not use.is_import]
    assert sorted((use.line, use.chance == "likely") for use in found) == uses


@pytest.mark.parametrize(
    ("source", "old"),
    [
        ("print 'a'", True),
        ("try: pass\nexcept (A, B), e: raise E, 'x'", True),
        ("if a <> 1: exec 'x' in names", True),
        ("print('a')", False),
        ("def f[T](x): return '0123'", False),
        ("x = 1e-07\ny = 'print this: `x` 007'\ntype T[A] = $", False),
    ],
)
def test_python_2_is_told_by_its_syntax(source, old):
    assert parse(source).python_2 == old


def test_an_ignore_comment_may_be_on_any_line_of_the_call():
    source = "import numpy as np\nnp.matmul(\n  a, b, c,\n)  # envcheck: ignore[one, two]\nnp.matmul(a, b, c)"
    assert [use.ignored for use in scan(OUT, source)] == [("one", "two"), ()]


def test_a_notebook_gives_the_line_of_its_file(tmp_path):
    cells = [
        {"cell_type": "markdown", "source": ["np.matmul(a, b, c)"]},
        {"cell_type": "code", "source": ["!echo it's\n", "import numpy as np"]},
        {"cell_type": "code", "source": ["x = 1\n", "%time np.matmul(a, b, out=c)"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    (tmp_path / "a.ipynb").write_text(text)
    code, places = read_source(str(tmp_path / "a.ipynb"))
    (use,) = scan(OUT, code, places)
    assert "%time" in text.splitlines()[use.line - 1]


@pytest.mark.parametrize("in_git", [True, False])
def test_ignored_files_and_environments_are_left_out(user, in_git):
    for name in (
        "a.py",
        "b/c.ipynb",
        "b/made.py",
        "b/keep.py",
        "out/x.py",
        "any/lib/x.py",
        "any/pyvenv.cfg",
        "e/conda-meta/h",
        "e/x.py",
        "vendor/x.py",
        "build/lib/a.py",
        "build/lib.linux-x86_64-cpython-312/a.py",
    ):
        user.write(name, "")
    user.write(".gitignore", "out/\nb/*.py\n")
    user.write("b/.gitignore", "!keep.py\n")
    if in_git:
        user.git("init", "-q")
    assert source_files(user.folder, ["vendor/"]) == ["a.py", "b/c.ipynb", "b/keep.py"]


def test_an_entrys_examples_are_held_to_its_patterns():
    entry = read_entry(ROOT / "probes/numpy-loadtxt-drops-rows")
    assert list(misjudged_calls(entry)) == []
    loose = replace(entry, apis=(parse_api("numpy.loadtxt"),))
    assert "is scanned as blocking" in next(misjudged_calls(loose))


def test_other_processes_find_the_same(tmp_path, monkeypatch):
    from envcheck.project.scan import scanning

    paths = [tmp_path / f"m{number}.py" for number in range(5)]
    for number, path in enumerate(paths):
        path.write_text(f"import numpy\nnumpy.name{number}()\n")
    alone = scanning.scan_files(dict.fromkeys(map(str, paths), 1), ())
    monkeypatch.setattr(scanning, "usable_cores", lambda: 3)
    assert scanning.scan_files(dict.fromkeys(map(str, paths), 2**20), ()) == alone
    assert "numpy.name3" in alone[str(paths[3])].names
    with scanned_elsewhere([list(alone)], ()) as collect:
        assert collect() == alone


@pytest.mark.parametrize(
    ("condition", "is_guard"),
    [("satisfies('scikit-learn>=1.3')", True), ("check_dependencies('torch')", True), ("mode == 'n=3'", False)],
)
def test_a_name_under_a_test_of_a_requirement_is_not_needed(condition, is_guard):
    found = scan_source(f"if {condition}:\n    pass\nelse:\n    from sklearn.utils.fixes import delayed", Matcher([]))
    assert ("sklearn.utils.fixes.delayed" not in found.names) == is_guard
