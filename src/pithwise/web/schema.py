"""The API's requests and answers. OpenAPI is made from these."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from pithwise.methods import NAMES
from pithwise.summary import Length, Sentence
from pithwise.text.document import Document
from pithwise.text.splitting import UNIT_NAMES
from pithwise.web.engine import Order, Upload
from pithwise.web.limits import MAX_DOCUMENTS, MAX_QUERY_CHARS, Refusal


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


def _whole_number(description: str) -> Any:
    return Field(None, le=2**63 - 1, description=description)


def check_counts(documents: int, query: str | None) -> None:
    if documents > MAX_DOCUMENTS:
        raise Refusal(413, f"{documents:,} documents are past the limit of {MAX_DOCUMENTS:,}")
    if len(query or "") > MAX_QUERY_CHARS:
        raise Refusal(413, f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")


class Options(Strict):
    """The keywords of `pithwise.summarize`. Give at most one budget."""

    query: str | None = Field(None, description="A question to focus on.")
    words: int | None = _whole_number("At most this many words.")
    bytes: int | None = _whole_number("At most this many bytes of UTF-8.")
    chars: int | None = _whole_number("At most this many characters.")
    sentences: int | None = _whole_number("Exactly this many sentences.")
    ratio: float | None = Field(None, description="At most this share of the input's words, up to 1.")
    tokens: int | None = _whole_number("At most this many tokens of the server's --tokenizer.")
    method: str | None = Field(None, description=f"One of {', '.join(NAMES)}.")
    language: str | None = Field(None, description="A code such as en or zh. By default it is detected.")
    compress: bool | None = Field(None, description="Allow sentences to be trimmed.")
    seed: int | None = _whole_number("For methods that sample. The default is 0.")
    units: str | None = Field(None, description=f"One of {', '.join(UNIT_NAMES)}.")

    @model_validator(mode="before")
    @classmethod
    def _names_no_file(cls, given: Any) -> Any:
        for name in ("policy", "tokenizer"):
            if isinstance(given, dict) and name in given:
                raise ValueError(f"a request cannot set the {name}: start the server with --{name} FILE")
        return given

    def order(self, inputs: Sequence[Document | Upload]) -> Order:
        check_counts(len(inputs), self.query)
        names = Options.model_fields.keys() - {"query"}
        return Order(inputs, self.query, self.model_dump(include=names, exclude_none=True))


class NamedText(Strict):
    text: str
    name: str | None = Field(None, description="A label, returned as each sentence's `source`.")
    meta: dict[str, Any] | None = Field(None, description="Accepted as in a corpus, and not used.")

    def document(self) -> Document:
        return Document(self.text, self.name)


class SummarizeRequest(Options):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"documents": ["The gate shut at noon. No street flooded."], "words": 5}]
        }
    )

    documents: list[str | NamedText] = Field(description="Texts. A string is never read as a path or a URL.")

    @field_validator("documents", mode="before")
    @classmethod
    def _is_a_short_list(cls, given: Any) -> Any:
        # Counted first: validating millions of tiny items would hold up every other request.
        check_counts(len(given) if isinstance(given, list) else 0, None)
        return given


class SummaryAnswer(BaseModel):
    summary: str
    method: str
    language: str
    query_matched: bool | None
    length: Length
    sentences: list[Sentence]


class ErrorAnswer(BaseModel):
    error: str
