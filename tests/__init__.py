from pathlib import Path

import pytest

# pytest explains a failed assert only in tests and conftests, unless it is told of their helpers.
HERE = Path(__file__).parent
pytest.register_assert_rewrite(
    *(".".join(path.relative_to(HERE.parent).with_suffix("").parts) for path in HERE.rglob("[!_]*.py"))
)
