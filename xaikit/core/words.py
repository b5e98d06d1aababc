"""A text cut into words, any of which can be left out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from html import escape
from itertools import pairwise, zip_longest
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import regex

from xaikit.core.result import PartResult
from xaikit.core.types import Array

Tokenizer: TypeAlias = Callable[[str], Iterable[str]]

# Unlike that of `re`, this \w holds the marks with which Thai or Hindi writes its vowels.
_WORD = regex.compile(
    r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|.\uFE0F?\u20E3)\X"  # one emoji
    r"|[\w\p{N}]+(?:['\u2019][\w\p{N}]+)*"
)
_WITHOUT_SPACES = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
_FOR, _AGAINST = "0,114,178", "213,94,0"


class SplitText:
    """`pieces` join to give the text. Words are at the odd places; `labels` lists each once."""

    def __init__(self, text: str, tokenizer: Tokenizer | None, notes: list[str]) -> None:
        if not isinstance(text, str):
            raise TypeError(f"text must be one string, not {type(text).__name__}.")
        if tokenizer is None:
            spans = [found.span() for found in _WORD.finditer(text)]
            if _WITHOUT_SPACES.search(text):
                notes.append(
                    "This script need not put spaces between words, so a word here may be a whole "
                    "phrase. To cut it into words, pass tokenizer=."
                )
        else:
            spans = list(_spans(text, _tokens(tokenizer, text)))
        if not spans:
            raise ValueError(f"The text {text!r} has no words to explain.")
        cuts = [0, *(end for span in spans for end in span), len(text)]
        self.pieces = tuple(text[start:stop] for start, stop in pairwise(cuts))
        self._pieces = np.array(self.pieces, dtype=object)
        self._word, words = pd.factorize(self._pieces[1::2])
        self.labels = pd.Index(list(words), name="word")

    def show(self, masks: Array) -> list[str]:
        """One text for each mask, without the words that it does not keep."""
        kept = np.ones((len(masks), len(self.pieces)), dtype=bool)
        kept[:, 1::2] = masks[:, self._word]
        return ["".join(self._pieces[some].tolist()) for some in kept]


def _tokens(tokenizer: Tokenizer, text: str) -> list[str]:
    answer = tokenizer(text) if callable(tokenizer) else None
    tokens = list(answer) if pd.api.types.is_list_like(answer) else None
    if tokens is None or not all(isinstance(token, str) for token in tokens):
        raise TypeError(
            "tokenizer must be a function from a text to a list of strings, such as str.split."
        )
    return [token for token in tokens if token.strip()]


def _spans(text: str, tokens: list[str]) -> Iterator[tuple[int, int]]:
    """Where each token stands in the text. The tokenizer may have skipped what lies between."""
    end = 0
    for token, following in zip_longest(tokens, tokens[1:]):
        start = first = text.find(token, end)
        if first < 0:
            raise ValueError(
                f"The tokenizer gave {token!r}, which is not in the rest of the text. It must "
                "give parts of the text as they are written, and in their order."
            )
        while start >= 0 and _inside_a_word(text, start, start + len(token), end, following):
            start = text.find(token, start + 1)
        start = first if start < 0 else start
        end = start + len(token)
        yield start, end


def _inside_a_word(text: str, start: int, stop: int, last_end: int, following: str | None) -> bool:
    """Whether letters that belong to no token touch this place, as for "he" in "the"."""
    before = start > last_end and text[start - 1].isalnum()
    after = text[stop : stop + 1].isalnum() and not (following and text.startswith(following, stop))
    return before or after


class OfWords(PartResult):
    """A result that a notebook shows as the `text` with its words highlighted."""

    text: str
    _pieces: tuple[str, ...]  # of the text, with its words at the odd places

    def _body_html(self, **limits: Any) -> str:
        return _highlighted(self._pieces, self.values.to_dict()) + super()._body_html(**limits)


def _highlighted(pieces: tuple[str, ...], weights: Mapping[Any, float]) -> str:
    """HTML of the `pieces` of a `SplitText`, with each word coloured by its weight."""
    largest = max(map(abs, weights.values())) or 1
    marked = "".join(
        _mark(piece, weights[piece], largest) if k % 2 else escape(piece)
        for k, piece in enumerate(pieces)
    )
    key = "Blue words raise it; orange, underlined words lower it."
    return f'<p style="line-height:1.9;white-space:pre-wrap">{marked}</p><p><em>{key}</em></p>'


def _mark(word: str, weight: float, largest: float) -> str:
    strength = abs(weight) / largest
    style = f"background:rgba({_FOR if weight > 0 else _AGAINST},{0.6 * strength:.2f})"
    style += ";text-decoration:underline" * (weight < 0 and strength > 0.1)
    return f'<span style="{style};border-radius:3px" title="{weight:+.3g}">{escape(word)}</span>'
