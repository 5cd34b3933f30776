"""Taking files together, and remembering passes, must hide no finding."""

from pathlib import Path

import pytest

from verif.flow import clang_tidy

CLEAN = "namespace {\nint Helper() { return 1; }\n}\nint NAME() { return Helper(); }\n"


@pytest.fixture
def tidy(tmp_path, monkeypatch):
    monkeypatch.setenv("BUILD", str(tmp_path))
    monkeypatch.setattr(clang_tidy, "ROOT", tmp_path)
    folder = tmp_path / "sim"
    folder.mkdir()

    def tidy_files(**texts):
        paths = [folder / name.replace("_", ".") for name in texts]
        for path, text in zip(paths, texts.values(), strict=True):
            path.write_text(text)
        sources = [path for path in paths if path.suffix == ".cpp"]
        return clang_tidy.tidy(clang_tidy.Batch(sources, ("-std=c++20",)))

    return tidy_files


def test_files_whose_private_names_clash_pass(tidy):
    assert tidy(a_cpp=CLEAN.replace("NAME", "A"), b_cpp=CLEAN.replace("NAME", "B")) == ""


@pytest.mark.parametrize("clash", ["", CLEAN.replace("NAME", "B")])
def test_a_finding_in_any_file_is_reported(tidy, clash):
    found = tidy(a_cpp=CLEAN.replace("NAME", "A"), b_cpp=clash + "int* Null() { return 0; }\n")
    assert "b.cpp" in found
    assert "modernize-use-nullptr" in found


def test_a_finding_in_a_template_is_reported(tidy):
    text = "template <typename T> T Get(T t) { int* p = 0; return p ? t : t + 1; }\n"
    assert "modernize-use-nullptr" in tidy(a_cpp=text + "int One() { return Get(1); }\n")


def test_a_change_to_a_header_alone_is_checked(tidy):
    sources = {"a_cpp": '#include "c.h"\n', "b_cpp": ""}
    header = "inline int* Null() { return 0; }"
    assert tidy(**sources, c_h=header + "  // NOLINT\n") == ""
    assert "modernize-use-nullptr" in tidy(**sources, c_h=header + "\n")


def test_a_batch_holds_whole_folders_and_the_options_of_each_file(monkeypatch):
    monkeypatch.setattr(clang_tidy, "BATCH_FILES", 2)
    options = {
        Path("a/x.cpp"): ("-O2", "-isystem", "one folder"),
        Path("b/x.cpp"): ("-O2", "-isystem", "two", '-DNAME="b c"'),
        Path("b/y.cpp"): ("-O2",),
        Path("c/x.cpp"): ("-O1",),
    }
    first, second = clang_tidy.batches(options)
    assert first.sources == list(options)[:3]
    assert first.options == ("-O2", "-isystemone folder", "-isystemtwo", '-DNAME="b c"')
    assert second == clang_tidy.Batch([Path("c/x.cpp")], ("-O1",))
