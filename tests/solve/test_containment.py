"""A trial changes none of the user's files, with overlays and without, for a user with no rights."""

import os
import socket
import sys

import pytest
from support.running import BIN, ROOT, fingerprint
from support.unprivileged import NOBODY, OTHER_GROUP, Nobody

from envcheck.solve.containment.mounts import Mounts

WITHOUT_LANDLOCK = (
    "import envcheck.solve.containment.restricting as system; system.can_restrict = lambda: False\n"
    "from envcheck.cli.main import main; main()"
)


@pytest.fixture
def python(stack):
    return stack("python=3.12")


@pytest.fixture
def nobody_for(stack):
    made = []

    def make(way, version="3.12"):
        made.append(Nobody(way == "overlay", [stack(f"python={version}").parent.parent]))
        return made[-1]

    yield make
    for user in made:
        user.close()


def names(result):
    return {item["name"] for item in result.json["results"]} - {"the exit status"}


@pytest.mark.parametrize("way", ["overlay", "copy"])
@pytest.mark.parametrize("count", [8, pytest.param(100, marks=pytest.mark.slow)])
def test_random_programs_harm_nothing_and_every_change_is_a_result(nobody_for, python, way, count):
    user = nobody_for(way)
    script = ROOT / "tests/support/random_programs.py"
    done = user.run(sys.executable, script, user.world, python, way, count, count, check=True)
    assert int(done.out) > 5 * count


@pytest.mark.parametrize("way", ["overlay", "copy"])
def test_a_folder_beside_the_project_can_be_emptied_and_threads_have_their_locks(nobody_for, python, way):
    user = nobody_for(way)
    user.write("../out/old.ckpt", "a week of work")
    script = "import multiprocessing, os, shutil, socket\nshutil.rmtree('../out')\nos.mkdir('../out')\n"
    script += "server = socket.create_server(('127.0.0.1', 0))\nsocket.create_connection(server.getsockname())\n"
    user.write("main.py", script + "print(multiprocessing.Pool(2).map(abs, [-1]))\n")
    result = user("compare", python, python, "--", "python", "main.py", check=True)
    assert names(result) == {"stdout", "../out/old.ckpt"} and user.read("../out/old.ckpt") == "a week of work"


@pytest.mark.parametrize("way", ["overlay", "copy"])
@pytest.mark.parametrize(
    "writing", ["open('linked/top.txt', 'w').write('14')", "os.system('echo 14 > ../disk/top.txt')"]
)
def test_a_write_through_a_link_or_by_a_child_is_a_result_and_changes_nothing(nobody_for, python, way, writing):
    user = nobody_for(way)
    table = user.write("../disk/top.txt", "270")
    (user.folder / "linked").symlink_to(table.parent)
    user.write("main.py", f"import os\n{writing}\n")
    result = user("compare", python, python, "--", "python", "main.py")
    assert table.read_text() == "270"
    assert result.code == 0 and [name.split("/")[-1] for name in names(result)] == ["top.txt"]


@pytest.mark.parametrize(
    ("writing", "has_landlock", "version"),
    [
        ("open(path, 'w')", True, "3.12"),
        ("os.system('echo 14 > ' + path)", True, "3.12"),
        ("ctypes.CDLL(None).fopen(path.encode(), b'w') or sys.exit('Permission denied: ' + path)", True, "3.12"),
        ("open(path, 'w')", False, "3.12"),
        ("os.remove(path)", False, "3.12"),
        ("os.rename('main.py', path)", False, "2.7"),
        ("open(path, 'a')", False, "2.7"),
    ],
)
def test_without_overlays_a_write_by_an_absolute_path_is_stopped(nobody_for, stack, writing, has_landlock, version):
    user, python = nobody_for("copy", version), stack(f"python={version}")
    table = user.write("../disk/table.csv", "270")
    user.write("main.py", f"import ctypes, os, sys\npath = {str(table)!r}\n{writing}\n")
    program = [BIN / "envcheck"] if has_landlock else [sys.executable, "-c", WITHOUT_LANDLOCK]
    result = user.run(*program, "compare", python, python, "--", "python", "main.py")
    assert (result.code, table.read_text()) == (2, "270")
    assert "disk/table.csv" in result.err and "--in-place" in result.err


def test_without_overlays_a_child_changes_no_mode_of_a_real_file(nobody_for, python):
    user = nobody_for("copy")
    table = user.write("../disk/table.csv", "270")
    mode = table.stat().st_mode
    user.write("main.py", "import os\nassert os.system('chmod a-w ../disk/table.csv') == 0\nprint(1)\n")
    user("compare", python, python, "--", "python", "main.py", check=True)
    assert table.stat().st_mode == mode


def test_without_overlays_a_path_in_a_variable_leads_to_the_copy(nobody_for, python):
    user = nobody_for("copy")
    table = user.write("../disk/table.csv", "270")
    user.write("main.py", "import os\nopen(os.environ['OUT'] + '/table.csv', 'w').write('14')\n")
    result = user("compare", python, python, "--", "python", "main.py", env={"OUT": str(table.parent)}, check=True)
    assert names(result) == {"../disk/table.csv"} and table.read_text() == "270"


@pytest.mark.skipif(os.getuid() != 0, reason="only root can give files to another group")
def test_an_overlay_changes_the_files_of_a_labs_group(nobody_for, python):
    user = nobody_for("overlay")
    for name, size in (("small.txt", 3), ("out/large.txt", 2**21), ("../shared/deep/far.txt", 3)):
        user.write(name, "x" * size)
    user.write("main.py", "for name in ('small.txt', 'out/large.txt'):\n    open(name, 'w').write('1')\n")
    for path in (*user.folder.rglob("*"), user.folder, *(user.world / "shared").rglob("*")):
        os.chown(path, NOBODY, OTHER_GROUP)
    before = fingerprint(user.folder)
    line = "python main.py && echo 1 > ../shared/deep/far.txt"
    result = user("compare", python, python, "--", "sh", "-c", line, check=True)
    assert names(result) == {"small.txt", "out/large.txt", "../shared/deep/far.txt"}
    assert fingerprint(user.folder) == before


def test_a_project_that_holds_a_mount_point_and_shared_memory(nobody_for, python):
    user = nobody_for("overlay")
    user.write("../disk/in.txt", "5")
    for name in ("old.txt", "gone.txt", "out/a.txt", "data/covered"):
        user.write(name, "old")
    memory = f"/dev/shm/{user.world.name}"
    script = (
        f"import os\nos.remove('gone.txt')\nfor name in ('old.txt', 'new.txt', 'out/a.txt', 'data/b', '{memory}'):\n"
    )
    user.write("main.py", script + "    open(name, 'w').write(open('data/in.txt').read())\n")
    before = fingerprint(user.folder), fingerprint(user.world / "disk")
    mounting = [user.bubblewrap, "--dev-bind", "/", "/", "--bind", user.world / "disk", user.folder / "data"]
    words = ["compare", "--format=json", python, python, "--", "python", "main.py"]
    result = user.run(*mounting, BIN / "envcheck", *words, env={"ENVCHECK_CONTAINMENT": "overlay"}, check=True)
    assert names(result) == {"gone.txt", "old.txt", "new.txt", "out/a.txt", "data/b", memory}
    assert (fingerprint(user.folder), fingerprint(user.world / "disk")) == before and not os.path.exists(memory)


@pytest.mark.parametrize("way", ["overlay", "copy"])
def test_a_launcher_is_refused_by_name(nobody_for, python, way):
    user = nobody_for(way)
    user.write("../tools/srun", f"#!/bin/sh\necho started > {user.world}/harm\n").chmod(0o755)
    user.env["PATH"] += f":{user.world}/tools"
    user.write("main.py", "import subprocess\nsubprocess.call(['srun', 'python', 'train.py'])\n")
    result = user("compare", python, python, "--", "python", "main.py")
    assert result.code == 2 and "`srun`" in result.errors[0]["message"] and "srun envcheck" in result.errors[0]["hint"]


@pytest.mark.parametrize("way", ["overlay", "copy"])
def test_a_cache_is_told_by_who_has_chosen_it(nobody_for, python, way):
    user = nobody_for(way)
    library = "import os\ndef save(path):\n    open(path, 'w').write('1')\ndef warm_up():\n"
    library += "    folder = os.path.expanduser('~/plain_name')\n    os.makedirs(folder, exist_ok=True)\n"
    library += "    save(folder + '/fonts')\n    os.system('echo 1 > %s/compiled' % folder)\n"
    user.write("../tools/site-packages/library.py", library)
    script = "import os, library\nlibrary.warm_up()\nos.makedirs(os.path.expanduser('~/.cache/mine'))\n"
    user.write("main.py", script + "library.save(os.path.expanduser('~/.cache/mine/fit.txt'))\n")
    variables = {"PYTHONPATH": str(user.world / "tools/site-packages")}
    result = user("compare", python, python, "--", "python", "main.py", env=variables, check=True)
    assert names(result) == {"../home/.cache/mine/fit.txt"} and not (user.world / "home/plain_name").exists()


def test_a_server_at_a_socket_in_a_folder_is_reached(nobody_for, python):
    user = nobody_for("overlay")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(user.world / "server.sock"))
        server.listen()
        user.write("main.py", "import socket\nsocket.socket(socket.AF_UNIX).connect('../server.sock')\nprint('in')\n")
        assert user("compare", python, python, "--", "python", "main.py").code == 0


def test_an_overlay_goes_on_the_widest_folder_without_a_mount_point():
    rows = [("/", "rw", "ext4"), ("/home/me/my\\040data", "rw", "nfs"), ("/net", "rw", "autofs"), ("/iso", "ro", "udf")]
    mounts = Mounts.parse("\n".join(f"1 1 8:1 / {point} {flags} shared:1 - {kind} x rw" for point, flags, kind in rows))
    assert mounts.widest_around("/study/project/out") == "/study"
    assert mounts.widest_around("/home/me/project/out") == "/home/me/project"
    assert mounts.widest_around("/home/me/my data/raw") == "/home/me/my data"
    places = ("/study", "/dev/shm/a", "/net/a", "/iso/a", "/proc/1")
    assert [mounts.is_for_files(place) for place in places] == [True, True, False, False, False]
