import re
from pathlib import Path

import pytest

PAGE = Path(__file__).resolve().parents[2] / "docs/plugins.md"


@pytest.fixture
def plugins(request, tmp_path):
    """The documented example of the hook that the test is named after."""
    hook = request.node.name.removeprefix("test_")
    section = PAGE.read_text("utf-8").partition(f"\n## {hook}\n")[2].partition("\n## ")[0]
    example = re.search(r"^```python\n(.*?)^```", section, re.M | re.S)[1]
    (file := tmp_path / "example.py").write_text(example, "utf-8")
    return [file]
