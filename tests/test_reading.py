"""Previews, chosen figures, trained brains and the report's page."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import FAMILY, born, copy_of, in_browser, lived, photos
from matplotlib.figure import Figure
from PIL import Image

import sim
from sim.cli import main
from sim.files import locked

ODD = "</script><b>$x_{1$ & 'é'"
STUDY = FAMILY.replace("dad", json.dumps(ODD)).replace("gran", "_gran") + (
    "repeats: 2\narms: {replay: {}, _naive: {brain.learning: naive}}\nties: [[mum, _gran]]\n"
)
SLIDE = """<script>
const seen = [], text = (id) => document.getElementById(id).textContent;
for (const [index, value] of [[0, 0], [0, 99], [1, 99]]) {
  arm.selectedIndex = index; slider.value = value; slider.dispatchEvent(new Event("input"));
  const faces = (id) => document.querySelectorAll(`#${id} img`).length;
  const bold = document.querySelectorAll("b").length;
  seen.push({when: text("when"), network: text("network"), space: text("space"),
             seen: faces("seen"), replayed: faces("replayed"), bold});
}
seen.push(document.documentElement.scrollWidth <= document.documentElement.clientWidth);
document.title = encodeURIComponent(JSON.stringify(seen));
</script>"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    (folder / "life.yaml").write_text(STUDY, encoding="utf-8")
    return sim.run(folder / "life.yaml", folder / "out", jobs=1, quiet=True)


def lines_of(axes):
    legend = [text.get_text() for text in axes.get_legend().get_texts()]
    return dict(
        zip(legend, (line for line in axes.lines if line.get_marker() != "None"), strict=False)
    ), legend


def test_plot_draws_the_chosen_arms_and_people_in_months(results):
    axes = results.plot("recognition", arms="_naive", people=[ODD, "_gran"], ax=Figure().subplots())
    lines, legend = lines_of(axes)
    assert legend == [ODD, "_gran", "untrained", "pixels", "chance"]
    own = results.measure("recognition", by_person=True).query(
        "arm == '_naive' and person == '_gran'"
    )
    assert lines["_gran"].get_ydata() == pytest.approx(own.groupby("day")["value"].mean())
    assert lines["_gran"].get_xdata() == pytest.approx([4 * 12 / 365, 8 * 12 / 365])
    assert "_gran leaves" in [text.get_text() for text in axes.texts]
    axes.figure.canvas.draw()  # a stray $ would stop it here


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--probes", "recognitoin"], "Did you mean 'recognition'"),
        (["--probes", "recognition/twoway"], "Did you mean 'two_way'"),
        (["--arms", "naive"], "Did you mean '_naive'"),
        (["--people", "mom"], "Did you mean 'mum'"),
    ],
)
def test_a_wrong_choice_is_answered_with_the_right_ones(results, capsys, words, said):
    assert main(["plot", str(results.folder), *words]) == 2
    assert said in capsys.readouterr().err


def test_studies_are_overlaid_and_their_reports_left_alone(results, tmp_path, monkeypatch):
    other = copy_of(results.folder, tmp_path / "other")
    before, legends, save = (other / "report.html").read_bytes(), [], Figure.savefig

    def noting(figure, *how, **more):
        legends.append(lines_of(figure.axes[0])[1])
        save(figure, *how, **more)

    monkeypatch.setattr(Figure, "savefig", noting)
    assert main(["plot", str(other), str(results.folder), "--arms", "replay"]) == 0
    assert legends[0][:2] == ["other: replay", "out: replay"]
    assert b"/Subtype /Image" not in (other / "plots/recognition.pdf").read_bytes()
    assert (other / "report.html").read_bytes() == before


def test_a_study_that_is_still_running_is_drawn_from_its_finished_runs(results, tmp_path, capsys):
    folder = copy_of(results.folder, tmp_path / "busy")
    for file in (
        *folder.glob("*.csv"),
        folder / "report.html",
        folder / "runs/1--naive/repeat-1/result.json",
    ):
        file.unlink()
    with locked(folder):
        assert main(["plot", str(folder)]) == 0
    assert "3 of 4 runs are finished" in capsys.readouterr().out
    expected = results.results.query("arm == 'replay' or repeat == 0")
    pd.testing.assert_frame_equal(sim.open_study(folder).results, expected)
    assert "Only 3 of 4" in (folder / "report.html").read_text(encoding="utf-8")


def test_a_saved_brain_answers_as_the_living_one_did(results, tmp_path):
    life = born(sim.load(results.folder / "scenario.yaml").scenario("_naive"), repeat=1)
    while life.world.running:
        life.live_a_day()
    frames = np.vstack([life.faces.test(person, 4) for person in life.lab.met])
    for number, frame in enumerate(frames):
        Image.fromarray(frame).save(tmp_path / f"face {number}.png")
    (tmp_path / "notes.txt").write_text("not a picture")
    brain, embeddings = results.brain("_naive", 1), life.brain.embed(frames)
    for given in (frames, tmp_path, list(map(Image.fromarray, frames))):
        assert brain.embed(given).to_numpy() == pytest.approx(embeddings, abs=1e-6)
    answers = brain.recognise(frames)
    named = [
        name if known else None
        for name, known in zip(answers["person"], answers["familiar"], strict=True)
    ]
    assert named == life.brain.recognise(frames)
    assert brain.distances(frames).iloc[0, 5] == pytest.approx(
        np.linalg.norm(embeddings[0] - embeddings[5])
    )
    for wrong, said in (
        (frames / 255, "must be uint8"),
        (tmp_path / "no.png", "No such file"),
        ([], "no pictures"),
    ):
        with pytest.raises(sim.UserError, match=said):
            brain.embed(wrong)
    with pytest.raises(sim.UserError, match="Say which run"):
        results.brain()


def test_the_page_states_the_result_and_the_methods_and_needs_no_network(results):
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    final = results.measure("recognition").query("day == 8 and arm == 'replay'")["value"].mean()
    assert f"was {final:.2f} ± " in page
    assert "Each lived 8 days, and met 3 people" in page
    assert "2 updates in batches of 12" in page
    assert not re.search(r"""(src|href)=["'](?!data:)|https?://""", page)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
@pytest.mark.parametrize("width", [1280, 500])
def test_the_slider_moves_every_view_in_a_browser(results, tmp_path, width):
    page = Path(shutil.copy(results.folder / "report.html", tmp_path))
    first, final, naive, fits = in_browser(page, SLIDE, f"--window-size={width},900")
    assert (first["when"], final["when"]) == ("Day 1, 3 met", "Day 8, 3 met")
    assert "_gran 0%" in final["network"] and "_gran 0%" not in first["network"]
    assert ODD in final["network"] and ODD in final["space"] and not final["bold"]
    encounters = results.encounters.query("arm == 'replay' and repeat == 0").groupby("day").size()
    assert (first["seen"], final["seen"]) == (encounters[0], encounters[7])
    assert (final["replayed"], naive["replayed"]) == (3, 0)
    assert fits


def test_a_preview_shows_the_days_that_the_run_will_have_and_needs_no_torch(write, tmp_path):
    file, page = write(STUDY), tmp_path / "new/preview.html"
    code = "import sys, sim.cli; sim.cli.main(sys.argv[1:]); assert 'torch' not in sys.modules"
    words = ["preview", file, "--arm", "_naive", "--out", page]
    said = subprocess.run(
        [sys.executable, "-c", code, *words], capture_output=True, text=True, check=True
    ).stdout
    frames = lived(sim.load(file).scenario("_naive")).infant.frames_seen
    assert re.search(rf"\nmum +0 +7 +8 .* {frames['mum']}\n", said)
    text = page.read_text(encoding="utf-8")
    assert (text.count("data:image/jpeg"), text.count("<figure>"), text.count("<b>")) == (3, 3, 0)
    assert main(["preview", str(file), "--out", str(file)]) == 2
    assert file.read_text(encoding="utf-8") == STUDY


@pytest.mark.usefixtures("in_one_process")
def test_private_photos_stay_out_of_the_preview_and_the_report(write, tmp_path):
    private = ["--set", f"faces.photos={photos(tmp_path / 'f', {'mum': 6, 'dad': 6, 'gran': 6})}"]
    assert main(["preview", str(write()), "--out", str(tmp_path / "p.html"), *private]) == 0
    assert main([str(write()), "--out", str(tmp_path / "out"), *private]) == 0
    for page in ("p.html", "out/report.html"):
        assert "data:image/jpeg" not in (tmp_path / page).read_text(encoding="utf-8")
    with np.load(next(tmp_path.glob("out/runs/*/*/faces.npz"))) as arrays:
        assert all(array.dtype != np.uint8 for array in arrays.values())


def test_check_reports_every_kind_of_mistake_at_once(write, capsys):
    text = (
        FAMILY.replace("hours: 2", "hours: 30")
        .replace("who: mum,", "who: mom,")
        .replace("age: 33", "aeg: 33")
        .replace("at: 4, leaves: gran", "at: 40, leaves: nan")
        .replace("faces: {size: 24}", "faces: {size: 24, size: 32}")
    ) + "arms: {a: {brain.learning: naiv}}"
    assert main(["check", str(write(text))]) == 2
    found = [
        re.search(r"line (\d+): (\S+)", line).groups()
        for line in capsys.readouterr().err.splitlines()
    ]
    assert sorted(found) == sorted(
        [
            ("4", "people.dad.aeg:"),
            ("7", "routines.home.hours:"),
            ("7", "routines.home.who:"),
            ("11", "events.move.leaves:"),
            ("11", "events.move.at:"),
            ("12", "'size'"),
            ("18", "brain.learning:"),
        ]
    )
