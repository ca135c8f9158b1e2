"""The work that a request asks for, as a worker process does it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pithwise.errors import InputError, UsageError
from pithwise.methods import DEFAULT, NAMES
from pithwise.methods.method import Method
from pithwise.methods.policy import Policy
from pithwise.process.budget import TokenCount
from pithwise.readers import Limits, read_bytes
from pithwise.summarizer import Summarizer
from pithwise.summary import Summary
from pithwise.text.document import Document
from pithwise.text.source import Source
from pithwise.training.preferences.pairs import two_summaries
from pithwise.web.limits import Refusal
from pithwise.web.recent import Recent

_PARSED_INPUTS = 8
_MAX_BYTES_A_CHARACTER = 4
_QUICK_CHARS = 200_000
_SLOW_METHODS = ("asrl", "ilp", "mckp")


@dataclass(frozen=True)
class Upload:
    name: str | None
    content: bytes


@dataclass(frozen=True)
class Order:
    """What to summarize and how. With a `key`, the parsed input is kept for the next order with that key."""

    inputs: Sequence[Document | Upload]
    query: str | None
    options: Mapping[str, Any]
    key: Hashable = None

    @property
    def documents(self) -> list[Document]:
        """The inputs that need no reading."""
        return [given for given in self.inputs if isinstance(given, Document)]

    @property
    def is_slow(self) -> bool:
        return (
            len(self.documents) < len(self.inputs)
            or characters(self.documents) > _QUICK_CHARS
            or self.options.get("method") in _SLOW_METHODS
        )


def characters(documents: Sequence[Document]) -> int:
    return sum(len(document.text) for document in documents)


class Engine:
    """The policy and tokenizer are the server's: a request cannot name others."""

    def __init__(self, policy: Method | None, tokenizer: TokenCount | None, max_chars: int) -> None:
        self._policy, self._tokenizer, self._max_chars = policy, tokenizer, max_chars
        self._parsed = Recent[Source](_PARSED_INPUTS, max_chars)

    @property
    def methods(self) -> list[str]:
        """Those that can run here, the default first."""
        default = self._policy.name if self._policy else DEFAULT
        return [default, *(name for name in NAMES if name not in (default, "reinforce"))]

    def warm_up(self) -> None:
        self.summarize(
            Order([Document("The first request is quick. Its models are loaded.")], None, {"words": 5})
        )

    def check_size(self, documents: Sequence[Document]) -> None:
        if (size := characters(documents)) > self._max_chars:
            raise Refusal(
                413, f"the text has {size:,} characters, past the limit of {self._max_chars:,} (--max-chars)"
            )

    def read(self, upload: Upload) -> Document:
        limits = Limits(_MAX_BYTES_A_CHARACTER * self._max_chars)
        try:
            document = read_bytes(upload.content, upload.name, limits=limits)
        except InputError as error:
            # The readers' advice names a flag of `pithwise summarize`.
            if "--max-bytes" in str(error):
                raise Refusal(413, str(error).replace("--max-bytes", "--max-chars")) from error
            raise
        self.check_size([document])
        return document

    def summarize(self, order: Order) -> Summary:
        summarizer = self._summarizer(order.options)
        return summarizer(self._source(summarizer, order), order.query)

    def pair(self, order: Order) -> list[Summary]:
        policy = self._policy if isinstance(self._policy, Policy) else Policy.shipped()
        source = self._source(self._summarizer(order.options), order)
        random = np.random.default_rng(order.options["seed"])
        return two_summaries(policy, source, order.query, order.options["words"], random)

    def _summarizer(self, options: Mapping[str, Any]) -> Summarizer:
        settings = dict(options)
        if self._policy and options.get("method") in (None, self._policy.name):
            settings["policy"] = self._policy
        if options.get("tokens") is not None:
            if self._tokenizer is None:
                raise UsageError("a budget in tokens needs a server started with --tokenizer FILE")
            settings["tokenizer"] = self._tokenizer
        return Summarizer(**settings)

    def _source(self, summarizer: Summarizer, order: Order) -> Source:
        if source := self._parsed.get(order.key):
            return source
        documents: list[Document] = []
        for given in order.inputs:
            documents.append(self.read(given) if isinstance(given, Upload) else given)
            self.check_size(documents)
        source = summarizer.parse(documents)
        if order.key is not None:
            self._parsed.put(order.key, source, characters(documents))
        return source
