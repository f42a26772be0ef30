from eyedesk.answers.table import AnswerTable
from eyedesk.tabular.table import open_table
from tests.answers import KNOWLEDGE


def test_a_table_takes_the_pinhole_from_its_acuity(tmp_path):
    (path := tmp_path / "cases.csv").write_text("acuity,pinhole_acuity\n6/60 PH 6/12,\n6/60 PH 6/12,6/6\n")
    with open_table(path, ["acuity"]) as table:
        [block] = AnswerTable(table, KNOWLEDGE, (), print).blocks()
    answers = KNOWLEDGE.schema.record(block.matrix[0])
    assert (answers["acuity"], answers["pinhole_acuity"]) == (0.1, 0.5)
    assert "differs from pinhole_acuity" in block.problems[1]
