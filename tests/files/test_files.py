import codecs
import contextlib
import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turncoat.errors import InputError
from turncoat.files import reading as files
from turncoat.files.writing import replacing, write_file

TOML = 'name = "Zoë"\n[heroes.ninja]\nlife = 5\n'


@pytest.mark.parametrize(
    "data",
    [
        TOML.encode(),
        TOML.encode("utf-8-sig"),
        TOML.encode("utf-16"),
        codecs.BOM_UTF16_BE + TOML.encode("utf-16-be"),
        TOML.encode("utf-32"),
        codecs.BOM_UTF32_BE + TOML.replace("\n", "\r").encode("utf-32-be"),
        TOML.replace("\n", "\r\n").encode(),
        TOML.replace("\n", "\r").encode(),
        TOML.replace("\n", "  \n\n").encode(),
        TOML.replace("heroes.ninja", 'Heroes." Ninja "').replace("life", "LIFE").encode(),
    ],
)
def test_ordinary_ways_of_saving_a_file_read_the_same(data):
    assert files.parse_toml(data, "f") == {"name": "Zoë", "heroes": {"ninja": {"life": 5}}}


@pytest.mark.parametrize(
    ("parse", "data", "cause"),
    [
        (files.parse_toml, b"\n" + TOML.encode("cp1252"), "line 2 is not UTF-8"),
        (files.parse_toml, "a = 1".encode("utf-16-le"), "no byte-order mark"),
        (files.parse_toml, "a = 1".encode("utf-32-be"), "no byte-order mark"),
        (files.parse_toml, "a = 1".encode("utf-16")[:-1], "line 1 is not UTF-16"),
        (files.parse_toml, b"a = ", "not valid TOML"),
        (files.parse_toml, b"life = 1\nLife = 2", "'life' appears twice"),
        (files.parse_toml, b"a = " + b"[" * 5000, "nested"),
        (files.parse_toml, b"a." * 100_000 + b"a = 1", "nested"),
        (files.parse_toml, b'"#".' + b"a." * 100_000 + b"a = 1", "nested"),
        (files.parse_toml, b"a = " + b"9" * 9000, "not valid TOML"),
        (files.parse_json, b'{"a": 1, "a": 2}', "'a' appears twice"),
        (files.parse_json, b"[" * 100_000, "nested"),
        (files.parse_json, b'{"a":' * 40 + b"1" + b"}" * 40, "nested"),
        (files.parse_json, b"[]", "object with named keys"),
        (files.parse_json, b"", "not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(parse, data, cause):
    with pytest.raises(InputError, match=f"mine.*{cause}"):
        parse(data, "mine")


@given(st.binary(max_size=60) | st.text('[]{}=."a1,:\n\\ ', max_size=60).map(str.encode))
def test_any_bytes_give_a_table_or_an_input_error(data):
    for parse in (files.parse_toml, files.parse_json):
        with contextlib.suppress(InputError):
            assert isinstance(parse(data, "f"), dict)


def test_only_ordinary_files_of_ordinary_size_are_read(tmp_path):
    with open(tmp_path / "huge", "wb") as file:
        file.truncate(2**33)
    os.mkfifo(tmp_path / "pipe")
    causes = {"huge": "limit of 4 MB", "pipe": "not a file", ".": "not a file", "no": "cannot read"}
    for name, cause in (causes | {"a\0b": "cannot read"}).items():
        with pytest.raises(InputError, match=cause):
            files.read_toml(f"{tmp_path}/{name}")


def test_a_failed_write_leaves_the_old_file_and_no_other(tmp_path):
    target = tmp_path / "results.json"
    write_file(target, "old")

    def fill_the_disk():
        with replacing(target) as draft:
            draft.write_text("ne")
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match=r"cannot write .*results\.json: No space"):
        fill_the_disk()
    assert list(tmp_path.iterdir()) == [target]
    assert target.read_text() == "old"


def test_replacing_a_file_keeps_its_permissions_and_links_to_it(tmp_path):
    target, link = tmp_path / "real", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    write_file(link, "new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("text", ["", "\n# nothing\n"])
def test_an_empty_pack_or_recipe_is_not_taken_for_the_defaults(tmp_path, text):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=r"mine\.toml is empty"):
        files.read_toml(tmp_path / "mine.toml")


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (files.parse_toml, "a = 1\nsteps\u00a0= 5", "no-break space"),
        (files.parse_toml, "name = \u201cmine\u201d", "left double quotation mark"),
        (files.parse_toml, "shift = \u22121", "minus sign"),
        (files.parse_json, '{\n"name": \u201cmine\u201d}', "left double quotation mark"),
    ],
)
def test_a_word_processors_character_is_named(parse, text, cause):
    with pytest.raises(InputError, match=f"retype the {cause}"):
        parse(text.encode(), "typed")
