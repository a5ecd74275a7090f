import re
import shutil

from conftest import EXAMPLES, ROOT

import drillmaster as dm


def test_the_manuals_examples_run_one_after_another(walk):
    frame = dm.Recording.load(walk).to_pandas()
    frame.replace({"entity": {"F1-W1[c]": "anna", "W1": "ben"}}).to_csv("walk.csv", index=False)
    shutil.copytree(EXAMPLES / "wolf", "wolf")
    manual = (ROOT / "docs/python.md").read_text()
    blocks, scope = re.findall(r"```python\n(.*?)```", manual, re.DOTALL), {"__name__": __name__}
    assert len(blocks) > 5
    for block in blocks:
        exec(block, scope)
