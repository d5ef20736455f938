import errno

import pytest

from termweight import TermweightError
from termweight.storage.atomic import replacing


@pytest.mark.parametrize(
    ("failure", "seen"),
    [(OSError(errno.ENOSPC, ""), TermweightError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failure_leaves_the_old_file_and_nothing_else(failure, seen, tmp_path):
    (path := tmp_path / "a").write_text("old")

    def fail():
        with replacing(path) as temporary:
            temporary.write_text("half")
            raise failure

    with pytest.raises(seen):
        fail()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_private_file_behind_a_link_stays_so(tmp_path):
    (path := tmp_path / "a").touch(0o600)
    (link := tmp_path / "link").symlink_to(path)
    with replacing(link) as temporary:
        assert temporary.stat().st_mode & 0o777 == 0o600
        temporary.write_text("new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)
