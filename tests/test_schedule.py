"""Recorded schedules, as spreadsheets save them."""

import pytest
from conftest import lived
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import sim


@pytest.fixture
def recorded(write):
    def recorded(text, *overrides):
        write(text, "days.csv")
        return sim.load(write("schedule: {file: days.csv, birth: 2026-03-01}"), overrides).base

    return recorded


@pytest.mark.parametrize(
    "text",
    [
        "day,person,minutes\n0,Zoë,30\n0,dad,7.5\n13,Zoë,12\n",
        "\ufeffFamily 7;;\r\n\r\nPerson; DAY ;Minutes\r\n"
        "Zoë;13;12\r\n;;\r\nZoë;0;30,0\r\ndad ;0;7,5\r\n",
        'day,person,minutes,notes\n0,Zoe\u0308,30,"a, b"\n0,dad,"7,5"\n13,Zoë,12,\n5,dad,0,\n',
        "date\tperson\tminutes\n2026-03-01\tZoë\t30\n2026-03-01\tdad\t7.5\n"
        "2026-03-14 00:00\tZoë\t12",
        "date,person,minutes\n01/03/2026,Zoë,30\n01/03/2026,dad,7.5\n14/03/2026,Zoë,12\n",
        'date,person,minutes\n1-Mar-26,Zoë,30\n"March 1, 2026",dad,7.5\n14 Mar 2026,Zoë,12\n',
        "date,person,minutes\n3/1/26,Zoë,30\n3/1/26,dad,7.5\n3/14/26,Zoë,12\n",
    ],
)
def test_a_schedule_gives_exactly_the_minutes_that_were_coded(recorded, text):
    world = lived(recorded(text))
    seen = [(met.day, met.person, met.face_minutes) for met in world.encounters]
    assert seen == [(0, "Zoë", 30), (0, "dad", 7.5), (13, "Zoë", 12)]
    assert (world.day, world.encounters[0].frames) == (14, 15)


@pytest.mark.parametrize(
    ("text", "overrides", "message"),
    [
        ("date,person,minutes\n04/05/2026,mum,3", [], "line 2.*2026-04-05 or 2026-05-04"),
        ("date,person,minutes\n2026-02-01,mum,3", [], "line 2.*before the birth"),
        ("date,person,minutes\n2026-04-01,mum,3", ["schedule.birth=null"], "date of birth"),
        ("day,person,minutes\n1,mum,3\n2,mum,1:30", [], "line 3.*'1:30'"),
        ("day,person,minutes\n1,mum,7,5", [], "line 2.*more cells"),
        ("day,person,minutes\n1,mum,-3", [], "line 2"),
        ("day,person,minutes\n1,,3", [], "line 2.*name"),
        ("day,person,minutes\n1,mum,3\n2,Mum.,3", [], "one way"),
        ("day,person,minutes\n1,mum\0,3", [], "line 2.*control character"),
        ("day,person,minutes\n1,mmu,3", ["people.mum={}"], "line 2.*Did you mean 'mum'"),
        ("day,who,minutes\n1,mum,3", [], "headers"),
    ],
)
def test_an_unclear_schedule_gets_a_message(recorded, text, overrides, message):
    with pytest.raises(sim.UserError, match=message):
        recorded(text, *overrides)


def test_an_event_takes_a_person_out_of_a_recorded_life(recorded):
    scenario = recorded("day,person,minutes\n0,a,5\n1,a,5\n1,b,5", "events.go={at: 1, leaves: a}")
    assert [(met.day, met.person) for met in lived(scenario).encounters] == [(0, "a"), (1, "b")]


def test_many_glimpses_give_no_more_frames_than_their_minutes(recorded):
    rows = "".join(f"{day},mum,0.05\n" * 200 + f"{day},dad,30\n" for day in range(3))
    assert lived(recorded("day,person,minutes\n" + rows)).infant.frames_seen == {
        "mum": 15,
        "dad": 45,
    }


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.integers(1, 2000), min_size=1, max_size=30))
def test_a_days_frames_are_the_same_however_its_minutes_are_cut_up(recorded, parts):
    def frames(minutes):
        rows = "".join(f"0,mum,{own / 64}\n" for own in minutes)
        return lived(recorded("day,person,minutes\n" + rows)).infant.frames_seen["mum"]

    assert frames(parts) == frames([sum(parts)]) == pytest.approx(sum(parts) / 128, abs=1)
