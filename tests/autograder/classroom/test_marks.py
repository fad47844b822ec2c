"""A grade that a person sets, or that goes to a platform, is the one that was meant."""

import pytest

from autograder.problems import Problem
from support import course_with, table, write
from support.term import HEADER, PEOPLE, WITH_CHANGE


def test_every_fault_of_every_sheet_is_named_at_once(term):
    first = HEADER + "102,gradient,12,5,Nearly\n102,gradient,12,Good, but late\n102,gradient,12,5\n102,,+2,Bonus\n"
    first += '102,gradient,12,"Not closed\n999,,1,\n103,gradient,1,\n101,,1,"Closed late\n102,,2,Here"\n'
    second = WITH_CHANGE + "102,,1,2,Both\n102,,,-1,Late\n102,,,-1,Late\n"
    with pytest.raises(Problem) as raised:
        term.run(first, second, "student,question,score,out_of\n102,gradient,4,4\n")
    faults = [line.partition("/sheet")[2] for line in str(raised.value).splitlines()]
    due = ["0.csv, row 2: `Nearly` stands", "0.csv, row 3: `but late` stands", "0.csv, row 4: the reason `5`"]
    due += ["0.csv, row 5: a score has no sign", "0.csv, row 6: a quote", "0.csv, row 7: the student `999`"]
    due += [
        "0.csv, row 8: Sample, Cy uploaded nothing",
        "0.csv, row 9: its reason runs on",
        "1.csv, row 2: it has both",
    ]
    due += ["1.csv, row 4: it conflicts", "2.csv, row 2: it is out of 4, but gradient is now worth 18"]
    assert [fault[: len(start)] for fault, start in zip(faults, due, strict=True)] == due
    assert not (term.folder / "out").exists()


def test_a_second_sheet_without_its_option_is_refused(term):
    write(term.folder, {"b.csv": HEADER})
    with pytest.raises(Problem, match="b.csv is a sheet, not a submission"):
        term.run(HEADER, paths=[term.folder / "b.csv"])


@pytest.mark.parametrize(
    ("encoding", "reason"),
    [
        ("cp1250", "Správně, chybí jen řádek"),
        ("cp1251", "Вывод верный"),
        ("mac_roman", "Schöne Lösung"),
        ("cp932", "導出は正しい"),
        ("cp1255", "נכון מאוד"),
    ],
)
def test_a_code_page_is_never_guessed(encoding, reason, term):
    sheet = f'{HEADER}102,gradient,15,"{reason}"'
    with pytest.raises(Problem, match='sheet0.csv is in a code page.*"CSV UTF-8"'):
        term.run(sheet.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_reason_reaches_the_student_as_it_was_typed(encoding, term):
    term.run(f'{HEADER}102,gradient,15,"Schöne Lösung für die Übung, ""toll"""\r\n'.encode(encoding))
    assert "Schöne Lösung für die Übung, &#34;toll&#34;" in term.page("osamplebo_102_72_hw")


def test_changes_for_one_and_for_everyone_and_a_total_for_the_absent(term):
    rows = "*,gradient,,+2,Unclear\nbo o'sample,,,-1,Late\nlogin101,linear_gradient,,-9,Copied\nS103,,20,,On paper\n"
    summary = term.run(WITH_CHANGE + rows)
    assert term.imported == {"101": 20, "102": 18.5, "103": 20}
    assert "row 4 lowers Sample, Ana's linear_gradient from 6 to 0." in summary
    assert "Changed from 19.5 to 18.5 by hand.</b> Late" in term.page("osamplebo_102_72_hw")
    assert "On paper" in term.page("no_upload_103")


def test_a_regrade_does_not_lower_a_later_upload(term):
    regrade = HEADER + "102,gradient,15,The derivation was right"
    term.run(regrade)
    term.upload({"osamplebo_102_79_hw-1.ipynb": term.full})
    for _ in range(2):
        with pytest.raises(Problem, match="row 2 would now take O'Sample, Bo's gradient from 18 to 15.* was 11.5"):
            term.run(regrade)
    assert term.imported == {"101": 24, "102": 21} and "21 of 24" in term.page("osamplebo_102_72_hw")
    assert "row 2 lowers O'Sample, Bo's gradient from 18 to 15" in term.run(f"{regrade}; too late")
    assert "Changed since the last run, O'Sample, Bo: from 21 to 24" in term.run(HEADER)


def test_a_regrade_does_not_become_extra_credit(term):
    term.run(regrade := WITH_CHANGE + "102,gradient,,3,Nearly")
    term.upload({"osamplebo_102_79_hw-1.ipynb": term.full})
    with pytest.raises(Problem, match="from 18 to 21"):
        term.run(regrade)


def test_a_score_is_not_carried_over_to_other_points(term, tmp_path):
    term.run(sheet := HEADER + "103,,20,On paper")
    term.course = course_with(tmp_path, otter=dict(points_possible=100), questions=list(term.course.questions))
    with pytest.raises(Problem, match="row 2 gave 20 out of 24, but the most is now 100"):
        term.run(sheet)
    term.run(HEADER + "103,,75,On paper")
    assert term.imported["103"] == 18


def test_an_emailed_notebook_counts_beside_an_upload_of_any_kind(term, tmp_path):
    metadata = "submission_7:\n  :submitters:\n  - :name: Cy Sample\n    :sid: S103\n"
    write(
        tmp_path,
        {"more/submission_metadata.yml": metadata, "more/submission_7/hw.ipynb": term.half, "103.ipynb": term.full},
    )
    term.run(paths=[tmp_path / "more", tmp_path / "103.ipynb"])
    assert term.imported["103"] == 24


def test_a_row_tells_apart_files_that_differ_only_in_case(term, tmp_path):
    term.upload({"HW.ipynb": term.half, "hw.ipynb": term.half})
    term.run(HEADER + "HW.ipynb,,20,Regraded")
    totals = {row["file"]: row["total_points_earned"] for row in table(tmp_path / "out/students.csv")}
    assert (totals["HW.ipynb"], totals["hw.ipynb"]) == ("20.0", "17.5")


def test_only_a_grade_that_gdlab_wrote_is_replaced(term):
    term.run()
    term.export({"101": "23.00", "102": "17.50"})
    for score in (14, 15):  # the first regrade is never imported
        summary = term.run(f"{HEADER}102,gradient,{score},Regraded")
    assert term.imported == {"102": 21}
    assert "Replaces 17.50, which gdlab wrote, with 21" in summary and "already 23.00" in summary
    for grade, imported in (("21.00", {"101": 24, "102": 21}), ("17.50", {"101": 24})):  # staff set it back by hand
        term.export({"102": grade})
        term.run(f"{HEADER}102,gradient,15,Regraded")
        assert term.imported == imported


def test_the_gradebook_decides_how_a_name_from_canvas_is_split(term):
    names = {"201": "İnan, Ali", "202": "शर्मा, प्रिया", "203": "ใจดี, สมศักดิ์", "204": "குமார், அருண்"}
    term.export({}, PEOPLE | names | {"205": "Sample, Di"})
    term.upload({f"{name.replace(', ', '').lower()}_{id}_7{id}_hw.ipynb": term.full for id, name in names.items()})
    term.upload({"team_1_103_9103_hw.ipynb": term.half, "lab_1_tuesday_LATE_205_9205_hw.ipynb": term.half})
    summary = term.run()
    assert term.imported == {"102": 17.5, "103": 17.5, "205": 17.5} | dict.fromkeys(["101", *names], 24)
    assert summary.count("Perhaps a group's") == 2 and "nobody" not in summary


def test_a_notebook_sent_by_email_is_named_after_an_id_or_a_login(term):
    term.upload({"LOGIN103.ipynb": term.half, "102.ipynb": term.full, "someone.ipynb": term.full})
    assert "Matches nobody in the gradebook: someone.ipynb" in term.run()
    assert term.imported == {"101": 24, "102": 24, "103": 17.5}


def moodle_grades(term, rows, uploads, sheets=()):
    head = "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Feedback comments"
    rows = [
        f"Participant {id},Sample {id},s{id}@example.edu,{status},{group},,24.00,{may},"
        for id, status, group, may in rows
    ]
    term.upload({f"{name}_assignsubmission_file/hw.ipynb": text for name, text in uploads.items()})
    summary = term.run(
        *sheets, moodle=write(term.folder, {"worksheet.csv": "\n".join([head, *rows])}) / "worksheet.csv"
    )
    return summary, [row["Grade"] for row in table(term.folder / "out/moodle_import.csv")]


def test_moodles_teams_are_matched_by_the_worksheets_groups(term):
    groups = ["Team_1", "Lab 1: Tuesday", "Ed&#039;s team", "Group 21", "Group 12", "Team_1"]
    uploads = {"Team 1_31": term.full, "Lab 1 Tuesday_32": term.half, "Eds team_33": term.full}
    uploads |= {"Group 12_4": term.half, "Group 21_35": term.full}
    _, grades = moodle_grades(term, [(k, "Submitted", group, "Yes") for k, group in enumerate(groups, 1)], uploads)
    assert grades == ["24.00", "17.50", "24.00", "24.00", "17.50", "24.00"]


def test_moodles_drafts_locked_rows_and_maximum_are_named(term):
    rows = [(1, "Draft (not submitted)", "", "Yes"), (2, "Submitted", "", "No"), (3, "Submitted", "", "Yes")]
    uploads = {"Sample 1_1": term.full, "Sample 2_2": term.full, "Participant_3": term.full}
    term.upload({"s4@example.edu.ipynb": term.half})
    summary, grades = moodle_grades(
        term, [*rows, (4, "No submission", "", "Yes")], uploads, [WITH_CHANGE + "3,,,2,Extra"]
    )
    assert grades == ["24.00", "", "24.00", "17.50"]
    for note in ("never submitted: Sample 1", "locked their grade: Sample 2", "Cut from 26 to the platform's maximum"):
        assert note in summary


def test_moodles_default_group_is_whoever_has_no_group(term):
    rows = [(1, "Submitted", "Default group", "Yes"), (2, "Submitted", "Team 1", "Yes")]
    _, grades = moodle_grades(term, rows, {"Default group_31": term.half, "Team 1_32": term.full})
    assert grades == ["17.50", "24.00"]


def test_an_emailed_notebook_does_not_beat_a_later_upload(term):
    term.upload({"103.ipynb": term.half})
    term.run()
    term.upload({"samplecy_103_99_hw.ipynb": term.full})
    assert "Left out, with several submissions" in term.again() and "103" not in term.imported
    with open(term.folder / "out/given.txt", "a") as listed:
        listed.write("leave out: 103.ipynb\n")
    term.again()
    assert term.imported["103"] == 24


def test_a_groups_score_is_not_spread_over_a_grade_that_a_person_set(term):
    term.upload({"team_1_103_9103_hw.ipynb": term.half})
    term.export({"104": "22"}, PEOPLE | {"104": "Sample, Di"})
    assert "could replace the grade of: Sample, Di" in term.run()
    assert term.imported == {"101": 24, "102": 17.5}
    term.again(individually=True)
    term.again()
    assert term.imported == {"101": 24, "102": 17.5, "103": 17.5}


def test_one_members_total_is_not_spread_over_their_group(term):
    term.upload({"team_1_103_9103_hw.ipynb": term.half})
    term.export({}, PEOPLE | {"104": "Sample, Di"})
    assert "could give it to their whole group: Sample, Di" in term.run(HEADER + "104,,10,Did little")
    assert term.imported == {"101": 24, "102": 17.5, "103": 17.5}


def test_the_report_follows_a_regrade(term):
    def report_after(sheet):
        term.run(HEADER + sheet)
        return (term.folder / "out/report.html").read_text()

    assert "half of what it should be" in report_after("")
    assert "half of what it should be" not in report_after("102,gradient,18,Right after all")
    assert "Changed from" not in report_after("101,gradient,18,Checked") + term.page("sampleana_101_71_hw")
