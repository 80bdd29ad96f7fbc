"""The LFW probe, on small made-up copies in each layout that users have."""

import shutil
import tarfile
from itertools import pairwise, product

import numpy as np
import pytest
from conftest import DATA, born, copy_of_lfw, grown, last, needs, photos

import sim
from sim.cli import main
from sim.faces.stimuli.lfw import read_lfw, read_pairs
from sim.probes import Lfw

PEOPLE = [f"Some_One{letter}" for letter in "ABCDEFGH"]
PAIRS = [
    *((a, 1, a, 2) for a in PEOPLE[:4]),
    *((a, 1, b, 2) for a, b in pairwise(PEOPLE[:5])),
    *((a, 1, a, 2) for a in PEOPLE[4:]),
    *((a, 1, b, 2) for a, b in pairwise(PEOPLE[3:])),
]
OFFICIAL = "2\t4\n" + "".join(
    f"{a}\t{i}\t{j}\n" if a == b else f"{a}\t{i}\t{b}\t{j}\n" for a, i, b, j in PAIRS
)
LISTED = "".join(
    f"{a}/{a}_{i:04d}.jpg {b}/{b}_{j:04d}.jpg {int(a == b)}\r\n" for a, i, b, j in PAIRS
)


@pytest.mark.parametrize(
    ("images", "pairs", "named", "size"),
    [
        ("lfw", "lfw/pairs.txt", "lfw", 112),
        ("lfw", "pairs.txt", "lfw", 250),
        ("data/lfw_home/lfw_funneled", "data/lfw_home/pairs.txt", "data", 250),
        ("data/lfw_home/lfw_funneled", "data/lfw_home/pairs.txt", "data/lfw_home", 250),
    ],
)
def test_each_layout_is_found(tmp_path, write, images, pairs, named, size):
    copy_of_lfw(tmp_path / images, PEOPLE, size)
    write(OFFICIAL, pairs)
    lfw = read_lfw(tmp_path / named, None, 24)
    assert [(lfw.people[a], lfw.people[b]) for a, b in lfw.pairs] == [
        (a, b) for a, _, b, _ in PAIRS
    ]
    assert lfw.folds.tolist() == [0] * 8 + [1] * 8


def test_the_authors_list_gives_the_same_pairs(tmp_path, write):
    root = copy_of_lfw(tmp_path / "lfw", PEOPLE)
    official, listed = (read_lfw(root, write(t, f"{len(t)}.txt"), 24) for t in (OFFICIAL, LISTED))
    assert np.array_equal(official.frames[official.pairs], listed.frames[listed.pairs])
    assert np.array_equal(official.same, listed.same)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OFFICIAL.replace("OneA\t1\t2", "OneA\t1\t3"), "1 of the .* photos.*Some_OneA_0003"),
        (OFFICIAL.replace("OneB\t1\t2", "OneB one two"), "line 3"),
        (OFFICIAL.replace("2\t4", "3\t4", 1), "promises 24"),
    ],
)
def test_a_wrong_list_is_explained(tmp_path, write, text, message):
    with pytest.raises(sim.UserError, match=message):
        read_lfw(copy_of_lfw(tmp_path / "lfw", PEOPLE), write(text, "pairs.txt"), 24)


def test_people_in_the_diet_are_left_out_and_counted(tmp_path, write, family):
    write(OFFICIAL, "pairs.txt")
    diet = photos(tmp_path / "diet", {"some oneA": 3, "x": 3, "y": 3})
    probe = f"probes.lfw.path={copy_of_lfw(tmp_path / 'lfw', PEOPLE)}"
    values = last(grown(family(probe, f"faces.photos={diet}")), "lfw")
    assert (values["people_left_out", ""], values["pairs_left_out", ""]) == (1, 2)
    assert values["pixels", ""] == values["auc/pixels", ""] == 1
    assert {("ten_fold", ""), ("untrained", ""), ("chance", "")} <= set(values)


@pytest.mark.parametrize(
    "naming", ["img/{number}.jpg", "{number}.jpg", "all/{name}_{shot:04d}.jpg"]
)
def test_a_flat_list_gives_the_same_score_and_trials(tmp_path, write, family, naming):
    official, flat = copy_of_lfw(tmp_path / "lfw", PEOPLE), tmp_path / "flat"
    write(OFFICIAL, "lfw/pairs.txt")
    names = {}
    for number, (name, shot) in enumerate(product(PEOPLE, (1, 2))):
        names[name, shot] = naming.format(number=number, name=name, shot=shot)
        (flat / names[name, shot]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(official / name / f"{name}_{shot:04d}.jpg", flat / names[name, shot])
    lines = [f"{names[a, i]} {names[b, j]} {int(a == b)}\n" for a, i, b, j in PAIRS]
    write("".join(lines), "flat/pairs.txt")
    lab, same = born(family()).lab, [a == b for a, _, b, _ in PAIRS]
    usual, row = (lab.run(Lfw(path=path))[0] for path in (official, flat))
    trials = row.trials()
    assert row.value == pytest.approx(usual.value) == np.mean(trials["value"]) > 0.5
    assert list(trials["shown"] == trials["other"]) == same
    assert (set(trials["shown"]) == set(PEOPLE)) == ("name" in naming)


@pytest.mark.parametrize("wrong", ["an empty folder", "a list that is not one", "no stimuli"])
def test_check_reads_the_files_that_a_scenario_names(tmp_path, write, capsys, wrong):
    (empty := tmp_path / "empty").mkdir()
    lfw = copy_of_lfw(tmp_path / "lfw", PEOPLE)
    write("not a list of pairs at all", "lfw/pairs.txt")
    override, named = {
        "an empty folder": (f"faces.photos={empty}", "there are no photos"),
        "a list that is not one": (f"probes.lfw.path={lfw}", "pairs.txt, line 1"),
        "no stimuli": (f"probes.views.path={empty}", "must be a folder of photos"),
    }[wrong]
    assert main(["check", str(write()), "--set", override]) == 2
    assert named in capsys.readouterr().err


@needs("lfw-original-sample.tar.gz")
def test_an_original_photo_is_cropped_to_where_aligned_faces_lie(tmp_path):
    with tarfile.open(DATA / "lfw-original-sample.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    mean = read_lfw(tmp_path / "lfw-original-sample", None, 112).frames.mean(axis=(0, 3))
    darkest_row = 35 + mean[35:75, 30:82].mean(axis=1).argmin()
    assert darkest_row == pytest.approx(52, abs=3)


@pytest.mark.parametrize(
    "text",
    [
        "Ann_Lee\t1\t2\nAnn_Lee 1  Zoë_B\t3\n",
        "name,imagenum1,imagenum2,\r\nAnn_Lee,1,2,\r\n,,,\r\nAnn_Lee,1,Zoë_B,3\r\n",
        '"Ann_Lee";"1.0";"2.00E+00"\n"Ann_Lee";"1";"Zoë_B";"3"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_list_of_pairs_that_has_been_through_a_spreadsheet_is_the_same(tmp_path, text, encoding):
    (file := tmp_path / "pairs.csv").write_bytes(text.encode(encoding))
    first = "Ann_Lee/Ann_Lee_0001.jpg"
    assert read_pairs(file)[0] == [
        (first, "Ann_Lee/Ann_Lee_0002.jpg", True),
        (first, "Zoë_B/Zoë_B_0003.jpg", False),
    ]
