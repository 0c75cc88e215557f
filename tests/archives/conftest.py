import pytest

from tests.archives.steps import lines, run


@pytest.fixture
def load(tmp_path):
    def load(*files, flags=()):
        paths = [tmp_path / f"dump{n}.ndjson" for n in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            path.write_bytes(lines(rows))
        return run(*paths, *flags)

    return load
