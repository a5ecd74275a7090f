from xml.etree import ElementTree

import drillmaster as dm


def test_a_tree_in_its_own_words_is_saved_for_other_tools(tmp_path):
    words = dm.Vocabulary(observations=["warmth: number"], actions=["heat"])
    behavior = dm.Behavior("drill 1 tree room { warmth < 18  heat }", words)
    for ending in ["xml", "dot", "mmd", "drill"]:
        behavior.save(tmp_path / f"room.{ending}")
    assert ElementTree.parse(tmp_path / "room.xml").find("BehaviorTree//heat") is not None
    assert "digraph" in (tmp_path / "room.dot").read_text()
    assert "flowchart" in (tmp_path / "room.mmd").read_text()
    assert (tmp_path / "room.drill").read_text() == behavior.text
