"""All that training a Classifier leaves behind, and its file. docs/classify.md has the format."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from termweight.engine.texts import Texts
from termweight.learning.familiarity import Familiarity, Knowledge
from termweight.learning.features import side_by_side
from termweight.learning.labels import class_array
from termweight.learning.linear import USUAL_SHARPNESS, Linear
from termweight.storage import arrayfile
from termweight.vectorizing.model import Model
from termweight.vectorizing.pickling import plain_model, restored_model

KIND, VERSION = "classifier", 2
OPTIONS = ("min_df", "max_df", "max_features", "C", "balanced", "label_separator")
# What a file of format 1 leaves unsaid.
_FORMAT_1: dict[str, Any] = {"precision": "float64", "sharpness": USUAL_SHARPNESS, "several": False}
_MARGINS_AT_ONCE, _TEXTS_AT_ONCE = 1 << 22, 1 << 15


@dataclass(frozen=True, eq=False)
class Trained:
    """`model` turns texts into weights, and `linear` turns those into a margin for each class.

    A model of the `pieces` of words, if there is one, gives further columns of weights.
    `familiar` is the share of a text's terms that has to be known for it to be trusted in full.
    """

    model: Model
    linear: Linear
    classes: NDArray[Any]
    pieces: Model | None = None
    familiar: float = 0.0

    @property
    def models(self) -> list[Model]:
        return [self.model, self.pieces] if self.pieces else [self.model]

    def weigh(self, texts: Texts, threads: int | None) -> csr_matrix:
        dtype = self.linear.coefficients.dtype
        return side_by_side([model.transform(texts, dtype, threads) for model in self.models])

    def margins(self, texts: Texts, threads: int | None) -> Iterator[NDArray[np.float64]]:
        """Each text's margin for each class, for as many texts at a time as is cheap."""
        for part in self.parts(texts):
            yield self.linear.margins(self.weigh(part, threads))

    def judged(
        self, texts: Texts, threads: int | None
    ) -> Iterator[tuple[NDArray[np.float64], Familiarity]]:
        """The same margins, each part with how far they can be trusted."""
        dtype = self.linear.coefficients.dtype
        for part in self.parts(texts):
            weights, shares = zip(
                *(k.weigh(part, dtype, threads) for k in self._knowledge), strict=True
            )
            yield self.linear.margins(side_by_side(weights)), Familiarity.of(shares, self.familiar)

    @cached_property
    def _knowledge(self) -> list[Knowledge]:
        return list(map(Knowledge, self.models))

    def parts(self, texts: Texts) -> Iterator[Texts]:
        count, step = len(texts), min(_MARGINS_AT_ONCE // len(self.classes) + 1, _TEXTS_AT_ONCE)
        if count <= step:
            return iter([texts])
        return (texts.take(np.arange(at, min(at + step, count))) for at in range(0, count, step))

    def describe(self) -> str:
        """The terms in a few words, for a summary line."""
        pieces = f"{self.pieces.analyzer.describe().split(',')[0]} and " if self.pieces else ""
        return pieces + self.model.analyzer.describe()

    def to_plain(self) -> dict[str, Any]:
        """What a pickle holds."""
        return {
            "model": plain_model(self.model),
            "linear": vars(self.linear),
            "classes": self.classes,
            "pieces": self.pieces and plain_model(self.pieces),
            "familiar": self.familiar,
        }

    @classmethod
    def from_plain(cls, plain: dict[str, Any]) -> "Trained":
        pieces = plain["pieces"] and restored_model(plain["pieces"])
        linear = Linear(**plain["linear"])
        model, familiar = restored_model(plain["model"]), plain.get("familiar", 0.0)
        return cls(model, linear, plain["classes"], pieces, familiar)

    def save(self, path: str | os.PathLike[str], options: dict[str, Any]) -> None:
        (metadata, arrays), linear = self.model.parts(), self.linear
        metadata |= {
            "classes": self.classes.tolist(),
            "options": options,
            "precision": linear.coefficients.dtype.name,
            "sharpness": linear.sharpness,
            "several": linear.several,
            "familiar": self.familiar,
        }
        arrays |= {
            "coefficients": linear.coefficients,
            "intercepts": linear.intercepts,
            "class_sizes": linear.sizes,
        }
        if self.pieces:
            metadata["pieces"], more = self.pieces.parts()
            arrays |= {f"pieces.{name}": values for name, values in more.items()}
        arrayfile.write(path, KIND, VERSION, metadata, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> tuple["Trained", dict[str, Any]]:
        """The classifier in a file, and the options that it was trained with."""
        file = arrayfile.ArrayFile(path, KIND, VERSION)
        model = Model.from_file(file)
        pieces = Model.from_file(file.section("pieces")) if "pieces" in file.metadata else None
        metadata = file.metadata | (_FORMAT_1 if file.version == 1 else {})
        try:
            classes = class_array(metadata["classes"])
            saved = {"label_separator": None} | metadata["options"]
            options = {name: saved[name] for name in OPTIONS}
            dtype = {"float32": np.float32, "float64": np.float64}[metadata["precision"]]
            sharpness, several = float(metadata["sharpness"]), bool(metadata["several"])
            familiar = float(metadata.get("familiar", 0))
        except (KeyError, TypeError, ValueError):
            raise file.damaged("its classes or options are malformed") from None
        coefficients = file.array("coefficients", dtype, 2)
        intercepts = file.array("intercepts", np.float64)
        sizes = file.array("class_sizes", np.int64)
        terms = len(model.idf) + (len(pieces.idf) if pieces else 0)
        if not (
            classes.shape == intercepts.shape == sizes.shape
            and coefficients.shape == (terms, len(classes))
        ):
            raise file.damaged("its arrays differ in length")
        finite = np.isfinite(coefficients).all() and np.isfinite(intercepts).all()
        finite &= 0 <= familiar <= 1
        if not finite or len(classes) < 2 or sizes.min() < 1 or not 0 < sharpness < math.inf:
            raise file.damaged("its figures are impossible")
        linear = Linear(coefficients, intercepts, sizes, sharpness, several)
        return cls(model, linear, classes, pieces, familiar), options
