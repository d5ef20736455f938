"""Writes docs/api.md from the signatures and docstrings. Run `python tools/api_reference.py`."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import UnionType
from typing import Any

import termweight
from termweight.langchain import TermweightRetriever

PAGE = Path(__file__).parents[1] / "docs/api.md"

# Members that have no underscore only because other parts of the package use them.
INNER = {
    "Analyzer": "of settle_with recipe word_recipe language_list",
    "Classifier": "fitted",
    "Corpus": "of take language_for counts cached",
    "Files": "chunks opened scanned",
    "Ids": "take are_strings",
    "Index": "snapshot",
    "Keywords": "owners",
    "Linked": "described",
    "Model": "of counter weigher query_side term_indices weigher_for transform parts from_file "
    "is_from_sklearn",
    "Row": "count",
    "Scheme": "has_logarithm written",
    "SklearnAnalyzer": "recipe describe to_dict from_dict",
    "Table": "rearranged",
    "Vectorizer": "fitted",
}
# Users only ever get the other classes, so their constructors are not shown.
MADE_BY_USERS = "Analyzer Classifier Corpus Files Matcher Scheme Table Vectorizer"


def public() -> dict[str, Any]:
    names = {name: getattr(termweight, name) for name in termweight.__all__}
    return names | {"langchain.TermweightRetriever": TermweightRetriever}


def members(kind: type) -> dict[str, Any]:
    """Its methods and properties, with those of any bases that have no entry of their own."""
    found = {}
    for base in kind.__mro__:
        if not base.__module__.startswith("termweight"):
            continue
        if base is not kind and base in public().values():
            break
        for name, member in vars(base).items():
            if function_of(member) and (name == "__call__" or not name.startswith("_")):
                found.setdefault(name, member)
    inner = INNER.get(kind.__name__, "").split()
    return {name: member for name, member in found.items() if name not in inner}


def function_of(member: Any) -> Any:
    for attribute in ("__func__", "fget", "func"):
        member = getattr(member, attribute, member)
    return member if inspect.isfunction(member) else None


def returned(function: Any) -> str:
    """As it is written, since the names in it may be imported for type checkers alone."""
    written = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0].returns
    return ast.unparse(written).replace("'", "")


def parameters(call: Any) -> list[inspect.Parameter]:
    given = inspect.signature(call.__init__ if inspect.isclass(call) else call).parameters.values()
    return [p.replace(annotation=p.empty) for p in given if p.name not in ("self", "cls")]


def is_made_by_users(kind: type) -> bool:
    return kind.__name__ in MADE_BY_USERS.split() or kind is TermweightRetriever


def signature(name: str, call: Any) -> str:
    listed = re.sub(r"<class '([\w.]+)'>", r"\1", str(inspect.Signature(parameters(call))))
    return f"{name}{listed}" + ("" if inspect.isclass(call) else f" -> {returned(call)}")


def prose(documented: Any) -> str:
    """A docstring as Markdown: each entry under "Args:" or "Attributes:" is an item of a list."""
    text = re.sub(r"\n {8}", " ", inspect.cleandoc(documented.__doc__ or ""))
    text = re.sub(r"^ {4}([\w, ]+):", r"- `\1`:", text, flags=re.MULTILINE)
    return text.replace("Args:\n", "").replace("Attributes:\n", "Attributes:\n\n")


def type_name(kind: Any) -> str:
    """From Python 3.14 a union has a name too, which is only "Union"."""
    return str(kind) if isinstance(kind, UnionType) else kind.__name__


def entry(name: str, value: Any) -> Iterator[str]:
    yield f"## {name}"
    if not inspect.isclass(value) or is_made_by_users(value):
        yield f"`{signature(name, value)}`"
    yield prose(value)
    if not inspect.isclass(value):
        return
    bases = [base.__name__ for base in value.__mro__[1:] if base in public().values()]
    if issubclass(value, termweight.Row):
        fields = inspect.get_annotations(value).items()
        yield ", ".join(f"`{field}: {type_name(kind)}`" for field, kind in fields)
    elif bases:
        rows = f" of [{row.__name__}](#{row.__name__.lower()})" if (row := _row(value)) else ""
        yield f"It is a [{bases[0]}](#{bases[0].lower()}){rows}."
    for member_name, member in members(value).items():
        function, full_name = function_of(member), f"{name.rpartition('.')[2]}.{member_name}"
        is_property = isinstance(member, property | cached_property)
        line = (
            f"{full_name}: {returned(function)}" if is_property else signature(full_name, function)
        )
        yield f"**`{line}`**"
        yield prose(function)


def _row(kind: type) -> type | None:
    return vars(kind).get("_row")


def page() -> str:
    blocks = [
        "# Reference",
        "<!-- Written by tools/api_reference.py. Edit the docstrings, and run it. -->",
        prose(termweight).partition("\n\n")[2],
        *(block for name, value in public().items() for block in entry(name, value)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
