"""Tables as labs have them: how they are saved, quoted, and spell numbers, times and dates."""

import csv
import io
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest
from conftest import FAMILY, lived
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sim
from sim.faces.photos.labels import Label, read_labels
from sim.report.figures.face_diet import face_diet
from sim.report.text.methods import methods
from sim.settings.growth import waking_hours
from sim.settings.tables.table import Table

HEADER = "day,person,minutes"
with_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def study(write, tmp_path):
    def study(table, *overrides, name="days.csv"):
        if table is not None:
            (tmp_path / name).write_bytes(table if isinstance(table, bytes) else table.encode())
        return sim.load(write(f"schedule: {{file: {name}}}"), overrides)

    return study


@pytest.fixture
def seen(study):
    def seen(*given, **more):
        encounters = lived(study(*given, **more).scenario()).encounters
        return [(met.day, met.person, round(met.face_minutes, 6)) for met in encounters]

    return seen


def workbook(file, *sheets, formats=()):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    for cell, form in formats:
        sheet[cell].number_format = form
    book.save(file)
    return file


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        *(("utf-8", "\n"), ("utf-8", "\r"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")),
        *(("cp1252", "\r\n"), ("cp1252", "\n"), ("mac_roman", "\r")),
    ],
)
@pytest.mark.parametrize("name", ["Zoë", "Søren", "Åsa", "Zoë\u2019s mamá"])
def test_each_of_excels_ways_of_saving_gives_the_same_names(seen, encoding, newline, name):
    text = newline.join(["sep=;", "day;person;minutes", f"0;{name};5", ""])
    assert seen(text.encode(encoding)) == [(0, name, 5)]


@pytest.mark.parametrize(
    "notes",
    [
        ['"said hello', "", "", ""],
        ['"said hello', "", '"said bye', ""],
        ['"said hello', '"a, b"', "", ""],
        ['"hello" she said', '5" away', "", '"'],
        ['"two lines,\nwith, some, commas"', "", "", ""],
    ],
)
def test_no_note_swallows_a_row(seen, notes):
    rows = "".join(f"{day},mum,5,{note}\n" for day, note in enumerate(notes))
    assert seen(f"{HEADER},notes\n{rows}") == [(day, "mum", 5) for day in range(4)]


@with_fixtures
@given(st.lists(st.text('ab ,;"\n', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_notes_that_a_spreadsheet_writes_leave_the_rows_alone(seen, notes, delimiter):
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter)
    writer.writerow(["day", "person", "minutes", "notes"])
    writer.writerows((day, "mum", 5, note) for day, note in enumerate(notes))
    assert seen(text.getvalue()) == [(day, "mum", 5) for day in range(len(notes))]


@pytest.mark.parametrize(
    ("cells", "minutes"),
    [
        (['"1,074"', "12.5"], [1074, 12.5]),
        (['"1,074"', '"12,5"'], [1.074, 12.5]),
        (["1.074", '"12,5"'], [1074, 12.5]),
        (["\uff11\uff0e\uff15"], [1.5]),
        (["1.074", "12"], [1.074, 12]),
        (['"1,074.5"', "1 074", "1'074"], [1074.5, 1074, 1074]),
        (["00:12:30", "1:00:00", "12:30.0", "90 s", "2 min"], [12.5, 60, 12.5, 1.5, 2]),
    ],
)
def test_a_column_says_how_its_numbers_are_written(seen, cells, minutes):
    rows = "".join(f"{day},mum,{cell}\n" for day, cell in enumerate(cells))
    assert [own for *_, own in seen(f"{HEADER}\n{rows}")] == minutes


@given(
    st.lists(st.integers(0, 10**11), min_size=1, max_size=4),
    st.integers(0, 4),
    st.sampled_from(["", " ", "\u00a0", "'", ","]),
    st.booleans(),
)
def test_a_column_of_numbers_is_read_rightly_in_any_countrys_form(
    numbers, decimals, group, is_continental
):
    values = [number / 10**decimals for number in [*numbers, 1074, 1040125]]
    cells = [f"{value:,.{decimals}f}".replace(",", group) for value in values]
    if is_continental:
        cells = [cell.translate(str.maketrans(".,", ",.")) for cell in cells]
    table = Table(None, ["x"], dict(enumerate([cell] for cell in cells)), ",;"[is_continental])
    assert [float(table.plain([cell], 0)) for cell in cells] == values


@pytest.mark.parametrize(
    "dates",
    [
        ("26-03-01", "26-03-14"),
        ("01.03.26", "14.03.26"),
        ("20260301", "20260314"),
        ("Sunday 1st March 2026", "Sat 14 Mar 26"),
        ("3/1/2026 9:15 AM", "3/14/2026 10:00 PM"),
    ],
)
def test_short_and_long_dates_give_the_same_days(seen, dates):
    rows = "".join(f"{own},mum,5\n" for own in dates)
    found = seen(f"date,person,minutes\n{rows}", "schedule.birth=2026-03-01")
    assert [day for day, *_ in found] == [0, 13]


BIRTH = ["schedule.birth=2026-03-01"]
LOOKS = "day,person,onset,offset"
SECONDS = ["schedule.unit=seconds"]


@pytest.mark.parametrize(
    ("text", "overrides", "words"),
    [
        (f'{HEADER},notes\n0,a,5,"hi\n1,b,3,\n2,a,4,bye"', [], "line 2: a quote .* on line 4"),
        (f'{HEADER},notes\n0,a,5,"hi\n1,b 2,3,away 5"', [], "line 2: a quote .* on line 3"),
        (f'{HEADER}\n0,a,"1,074"\n1,a,12', [], r"line 2.*Write 1074 or 1\.0740"),
        ("day;person;minutes\n0;a;1.074", [], "two ways"),
        (f"{HEADER}\n0,a,600\n0,a,600\n0,a,600", [], "line 4.*over 1,440 minutes.*`infant`"),
        (f"{HEADER},Subject ID\n0,a,5,1\n0,a,5,2", [], r"columns: \{infant: Subject ID\}"),
        (f"{HEADER},Behavior\n0,a,5,face\n0,a,5,hands", [], "face, hands.*only"),
        (f"{HEADER},date\n1,a,5,2026-03-01", BIRTH, "both on 2026-02-28 and on 2026-03-01"),
        (f"{HEADER},date\n1,a,5,2026-03-01\n2,a,5,2026-03-08", [], "line 3.*both on"),
        (
            f"{LOOKS},minutes\n0,a,0,60,5",
            SECONDS,
            "`minutes` gives 5 minutes, and `offset` gives 1",
        ),
        (f"{HEADER},minutes\n0,a,5,6", [], "two columns"),
        ("date,person,minutes\n26-03-27,a,5", BIRTH, "2026-03-27 or 2027-03-26"),
        ("date,person,minutes\n14-Mar,a,5", BIRTH, "not a whole date"),
        ("date,person,minutes\n46095,a,5", BIRTH, "not a whole date"),
        (f"{HEADER}\n0,NA,5", [], "'NA' is no name"),
        (f"{HEADER}\n0,a,NA", [], "must be a number"),
        (f"{LOOKS}\n0,a,1,2", [], "unit: seconds"),
        (f"{LOOKS}\n0,a,9,2", SECONDS, "before the onset"),
        (f"{LOOKS}\n0,a,0,9\n0,a,5,12", SECONDS, "line 3.*overlaps that on line 2"),
        (f"{LOOKS}\n0,a,00:00:01:12,00:00:02:00", SECONDS, "must be a number"),
        ("day,person,onset (ms),offset (ms)\n0,a,1,2", SECONDS, "says milliseconds"),
        (f"{LOOKS}\n0,a,1,2", ["schedule.columns.onset=Strat"], "no (row has|column)"),
        (f"{HEADER}\n0,a,5", ["schedule.only.person=b"], "no row has 'b'"),
        (f"{HEADER}\n0,a,5", ["schedule.scale=true"], "needs the time recorded"),
        (f"{HEADER}\n0,a,90", ["schedule.hours=1"], "longer than the 1 hours"),
        (f"{HEADER}\n0,a,5", ["schedule.day=3"], "in one way"),
        (f"{HEADER},infant\n0,a,5,A7", ["schedule.infant=A8"], "Did you mean|choices are: A7"),
        (f"{HEADER},infant\n0,a,5,A7\n0,a,5,", [], "line 3.*names no infant"),
    ],
)
def test_a_table_that_is_unclear_or_cannot_be_true_gets_a_message(study, text, overrides, words):
    with pytest.raises(sim.UserError, match=words):
        study(text, *overrides)


def test_columns_that_only_share_a_name_with_those_of_tracks_are_ignored(seen):
    assert seen(f"{HEADER},size,length,track\n0,a,5,large,brief,A") == [(0, "a", 5)]


def test_columns_that_agree_pass_and_a_named_one_sets_its_rival_aside(seen):
    text = f"{LOOKS},minutes,date\n1,a,0,50,0.8,2026-03-02"
    assert seen(text, *SECONDS, *BIRTH) == [(1, "a", pytest.approx(50 / 60))]
    named = "schedule.columns={date: date, minutes: minutes}"
    assert seen(text.replace("\n1,", "\n7,"), named, *BIRTH) == [(1, "a", 0.8)]


def test_a_workbook_is_read_as_it_shows(seen, tmp_path):
    rows = [["Family 7"], [], ["Date", "Person", "Minutes"], [date(2026, 3, 1), "Zoë", 1074]]
    rows += [[datetime(2026, 3, 4, 9), 7, time(0, 12, 30)], ["2026-03-05", 3.1, timedelta(0, 90)]]
    rows += [[date(2026, 3, 6), "a", 1.074]]
    formats = {"C4": "#,##0", "B5": "000", "B6": "0.00"}
    workbook(tmp_path / "a.xlsx", [["notes"]], rows, formats=formats.items())
    found = seen(None, *BIRTH, name="a.xlsx")
    assert found == [(0, "Zoë", 1074), (3, "007", 12.5), (4, "3.10", 1.5), (5, "a", 1.074)]


def test_an_unclear_workbook_gets_a_message(study, tmp_path):
    rows = [HEADER.split(","), [0, "a", time(12, 30)]]
    workbook(tmp_path / "typed.xlsx", rows, formats=[("C2", "h:mm")])
    workbook(tmp_path / "two.xlsx", rows, rows)
    for name, words in (("typed.xlsx", "'12:30' could be hours"), ("two.xlsx", "each hold")):
        with pytest.raises(sim.UserError, match=words):
            study(None, name=name)
    for name, words in (("cut.xlsx", "cannot be read as a workbook"), ("old.xls", "save this as")):
        with pytest.raises(sim.UserError, match=words):
            study(b"PK", name=name)


@pytest.mark.parametrize(
    ("text", "overrides"),
    [
        (
            "Observation id,Observation date,Subject,Behavior,Start (s),Stop (s),Duration (s)\n"
            "o1,2026-03-04 10:15:00.000,mum,face,1.500,31.500,30.000\n"
            "o1,2026-03-04 10:15:00.000,mum,hands,2.000,9.000,7.000\n"
            "o1,2026-03-04 10:15:00.000,dad,face,40.000,46.000,6.000\n"
            "o1,2026-03-04 10:15:00.000,mum,face,50.000,53.000,3.000\n",
            [
                "schedule.columns={date: Observation date, person: Subject, onset: Start (s)}",
                *("schedule.columns.offset=Stop (s)", "schedule.only.Behavior=face", *BIRTH),
            ],
        ),
        (
            '"face.ordinal","face.onset","face.offset","face.who","talk.onset",\n'
            '3,50000,53000,"mum",1,\n1,1500,31500,"mum",2,\n2,00:00:40:000,00:00:46:000,"dad",3,\n'
            ",,,,4,\n",
            [
                "schedule.columns={person: face.who, onset: face.onset, offset: face.offset}",
                *("schedule.unit=milliseconds", "schedule.day=3"),
            ],
        ),
        (
            '"#file:///a.mp4 -- offset: 0"\n\nface\t\t00:00:01.500\t00:00:31.500\tmum\n'
            "face\t\t00:00:40.000\t00:00:46.000\tdad\nface\t\t00:00:50.000\t00:00:53.000\tmum\n"
            "speech\t\t00:00:02.000\t00:00:03.000\thello\n",
            ["schedule={columns: {person: 5, onset: 3, offset: 4}, only: {1: face}, day: 3 days}"],
        ),
    ],
    ids=["BORIS", "Datavyu", "ELAN"],
)
def test_a_coding_tools_looks_are_lived_in_their_order(seen, text, overrides):
    assert seen(text, *overrides) == [(3, "mum", 0.5), (3, "dad", 0.1), (3, "mum", 0.05)]


@pytest.mark.parametrize(
    ("text", "overrides"),
    [
        (f"{HEADER}\n30,a,10\n30,b,20", ["schedule.hours=2"]),
        (f"{HEADER},recording,length (min)\n30,a,10,am,90\n30,b,20,pm,30", []),
    ],
)
def test_a_few_hours_are_scaled_to_the_waking_day_only_when_asked(seen, text, overrides):
    assert [minutes for *_, minutes in seen(text, *overrides)] == [10, 20]
    scaled = [minutes for *_, minutes in seen(text, *overrides, "schedule.scale=true")]
    assert scaled == pytest.approx([5 * waking_hours(30), 10 * waking_hours(30)])


COHORT = (
    "infant,dob,date,person,minutes\n3.1,2026-03-01,2026-03-01,mum,6\n3.1,,2026-03-02,dad,8\n"
    "3.10,2026-01-01,2026-01-03,gran,10\n007,2026-05-01,2026-05-01,mum,12\n"
)


@pytest.mark.usefixtures("in_one_process")
def test_a_table_of_several_infants_is_a_cohort(study, tmp_path):
    small = ["faces.size=16", "brain.embedder.updates=1", "probes.recognition.frames=2"]
    results = sim.run(study(COHORT, *small), tmp_path / "out", quiet=True)
    met = results.encounters.merge(results.runs[["repeat", "schedule.infant"]])
    assert sorted(met[["schedule.infant", "day", "person", "minutes"]].values.tolist()) == [
        ["007", 0, "mum", 12],
        ["3.1", 0, "mum", 6],
        ["3.1", 1, "dad", 8],
        ["3.10", 2, "gran", 10],
    ]
    again = sim.run(results.folder / "scenario.yaml", results.folder, quiet=True)
    assert again.runs["seconds"].tolist() == results.runs["seconds"].tolist()
    assert study(COHORT, "schedule.infant=3.10").scenario().design.guests == ["gran"]
    assert "3 infants, and `repeats` is 2" in study(COHORT, "repeats=2").remarks[0]


def test_a_table_of_families_can_give_each_infant_its_covariates(study, write):
    table = write("schedule.infant,income\n3.10,5\n007,9\n", "us.csv")
    cohort = study(COHORT, f"sample.us.file={table}", "repeats=2")
    lives = [cohort.variant(None, repeat) for repeat in (0, 1)]
    assert {(v.drawn["us.income"], *v.scenario.cast) for v in lives} == {(5, "gran"), (9, "mum")}
    write("schedule.infant,seed\n3.10,5\n,9\n", "us.csv")
    with pytest.raises(sim.UserError, match="several infants"):
        study(COHORT, f"sample.us.file={table}", "repeats=2")


@pytest.mark.usefixtures("in_one_process")
def test_families_keep_their_names_and_a_gap_leaves_a_covariate_in_the_relations(write, tmp_path):
    rows = '3.1,3.2,1\n3.10,NA,2\n4,2.9,4\n5,3.6,3\n6,"4",.5\n'
    write(f"family,birth.weight,routines.home.hours\n{rows}", "us.csv")
    life = FAMILY + "repeats: 5\nsample: {us: {file: us.csv}}"
    results = sim.run(sim.load(write(life), ["duration=2"]), tmp_path / "out", quiet=True)
    runs = sim.open_study(results.folder).runs.set_index("us.family")
    assert sorted(runs.index) == ["3.1", "3.10", "4", "5", "6"]
    assert np.isnan(runs.loc["3.10", "us.birth.weight"])
    relations = pd.read_csv(results.folder / "relations.csv").set_index("sampled")
    assert relations.loc["us.birth.weight", "repeats"] == 4


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("people.mom.age\n30", "line 2: people.mom.age: 'mom' is not in `people`.*mean 'mum'"),
        ("people.mum.age,People. Mum.age\n30,40", "two columns"),
        ("routine.home.hours,seed\n3,1", "Did you mean 'routines'"),
    ],
)
def test_a_misspelt_column_of_families_gets_a_message(write, table, words):
    with pytest.raises(sim.UserError, match=words):
        sim.load(write(), [f"sample.us.file={write(table, 'us.csv')}"])


def test_a_covariate_that_is_partly_text_gets_a_note(write):
    table = write("income,seed\n10,1\n20,2\nabout 30,3", "us.csv")
    (note,) = sim.load(write(), [f"sample.us.file={table}", "repeats=3"]).remarks
    assert "'about 30' on line 4 is no number" in note


def test_labels_may_have_a_published_sets_headers_and_have_lost_their_zeros(write):
    table = write("face_id,face_age,face_gender,face_eth\n1,NA,F,white\n2,24.5,other,\n", "l.csv")
    assert read_labels(table, ["001", "002"]) == {
        "001": Label("white", "female", None),
        "002": Label("", "", 24.5),
    }


@pytest.mark.usefixtures("in_one_process")
def test_the_report_takes_each_infants_own_days_and_hours_and_says_what_was_scaled(study, tmp_path):
    table = f"infant,{HEADER}\na,0,mum,20\nb,0,mum,40\nb,1,mum,8\n"
    overrides = ["schedule.hours=2", "faces.size=16", "brain.embedder.updates=1"]
    overrides += ["probes.recognition.frames=2", "arms={part: {}, whole: {schedule.scale: true}}"]
    results = sim.run(study(table, *overrides), tmp_path / "out", quiet=True)
    for arm, unit in (("part", "recorded"), ("whole", "waking")):
        axes = next(face_diet(results.only(arm))).figure.axes[0]
        heights = np.unique(axes.collections[0].get_paths()[0].vertices[:, 1].round(6))
        assert (heights.tolist(), unit in axes.get_ylabel()) == ([0, 4, 15], True)
        assert ("was scaled" in methods(results.only(arm))) == (arm == "whole")


def test_a_group_may_differ_in_case_but_a_mistyped_one_gets_a_message(write):
    table = write("person,group\na,Dutch\nb,dutch\nc,Dutch.\n", "labels.csv")
    with pytest.raises(sim.UserError, match=r"^\S+, line 4: the group is 'Dutch\.' here"):
        read_labels(table, ["a"])
