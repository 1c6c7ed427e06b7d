import re
from pathlib import Path

import pytest

HOOK_PAGES = Path(__file__).resolve().parents[2] / "docs/hooks"


@pytest.fixture
def plugins(request, tmp_path):
    """The documented example of the hook that the test is named after."""
    hook = request.node.name.removeprefix("test_register_")
    page = (HOOK_PAGES / f"{hook}.md").read_text("utf-8")
    example = re.search(r"^```python\n(.*?)^```", page, re.M | re.S)[1]
    (file := tmp_path / "example.py").write_text(example, "utf-8")
    return [file]
