import pytest

from teaching.homework.roster import read_roster

CLASS = {"007": "Élève 1", "s2": "Student 2"}


def read(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "roster.csv"
    path.write_bytes(text.encode(encoding))
    return read_roster(path)


@pytest.mark.parametrize(
    "text",
    [
        "id,name\n007,Élève 1\ns2,Student 2",
        "\ufeffid,name\r\n007,Élève 1\r\ns2,Student 2\r\n",
        "id,name\r007,Élève 1\rs2,Student 2\r",
        "sep=;\nid;name\n007;Élève 1\ns2;Student 2\n",
        "Name\tStudent ID\nÉlève 1\t007\nStudent 2\ts2\n",
        '"id", "name"\n"007", "Élève 1"\n"s2", "Student\n2"\n',
        "Spring term,,\n\n ID , Full name ,\n 007 ,Élève\u00a01,\n,,\n\ns2,Student  2 ,\n",
        "First name,Surname,Username,ID number,Group\nÉlève,1,e,007,A\nStudent,2,s,s2\n",
    ],
)
def test_a_roster_is_read_as_spreadsheets_save_it(tmp_path, text):
    assert read(tmp_path, text) == CLASS


def test_names_are_optional_and_may_hold_a_comma(tmp_path):
    assert read(tmp_path, "id\ns1\n") == {"s1": "s1"}
    assert read(tmp_path, "id;name\ns1;1, Student\n") == {"s1": "1, Student"}
    assert read(tmp_path, "name;id\n1, Student;s1\n") == {"s1": "1, Student"}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_cure(tmp_path, encoding):
    with pytest.raises(ValueError, match="CSV UTF-8"):
        read(tmp_path, "id,name\n007,Élève 1\n", encoding)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no column"),
        ("s1,Student 1\n", "no column"),
        ("id,name\n", "no students"),
        ("id,name\n,Student 1\n", "line 2: the identifier is missing"),
        ("id,name\ns1,A\ns1,B\n", "line 3: s1 repeats line 2"),
        ("id,name\ns1,A\nS1,B\n", "line 3: S1 repeats line 2"),
        ("id,name\n007,A\n7,B\n", "line 3: 7 repeats line 2"),
        ("id,name\n1.23E+11,A\n", "Format the column as text"),
        ("id,name\ns1,1, Student\n", "more cells"),
        ('id,name\ns1,"A\ns2,B\n', "unclosed quote"),
        ("id,name,id\ns1,A,s2\n", "two columns"),
    ],
)
def test_a_faulty_roster_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "identifier", ["..", "../s1", "/s1", "a\\b", "C:a", "s*", "a b", "NUL", "=1", "s1.", "s" * 65]
)
def test_no_identifier_becomes_another_path(tmp_path, identifier):
    with pytest.raises(ValueError, match="cannot name a folder"):
        read(tmp_path, f"id,name\n{identifier},A\n")
