"""Teach the shipped grammar network again, from spaCy's parses of the English *.train corpora.

It needs spaCy and its model en_core_web_sm.
"""

import argparse
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import add_data_argument
from pithwise.batch import read_corpus
from pithwise.methods.policy.flaws import spoken
from pithwise.methods.policy.grammar import SHIPPED_GRAMMAR, Grammar, plain, tokens_of
from pithwise.text.blocks import is_closed
from pithwise.text.source import Source
from pithwise.training.policy.grammar import Sample, learn

SENTENCES_A_CORPUS, HELD_OUT = 16_000, 0.03
FINITE = {"VBD", "VBZ", "VBP", "MD"}
SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
PHRASES = {"advcl", "prep", "dobj", "pobj", "attr", "appos", "xcomp", "nsubj", "nsubjpass"}
# Some transcripts put a space before marks and clitics, which the parser would misread.
SET_APART = re.compile(r" (?=[,.?!]|'(?:s|re|m|ll|ve|d)\b)")


def sentences(data: Path, draw: random.Random) -> Iterator[str]:
    for path in sorted(data.glob("*.train.jsonl*")):
        source = Source.parse(
            dict.fromkeys(text for one in read_corpus(path) for text in one.documents).keys()
        )
        texts = [spoken(unit) for unit in source.units if source.languages[unit.document] == "en"]
        texts = [text for text in texts if text.count(" ") > 2]
        for text in draw.sample(texts, min(len(texts), SENTENCES_A_CORPUS)):
            yield SET_APART.sub("", " ".join(plain(text).split()))


def samples(parse: Any, draw: random.Random) -> Iterator[Sample]:
    """The sentence as the parser judges it and, from a whole one, a phrase and a broken-off start."""
    tokens = tokens_of(parse.text)
    roots = [sentence.root for sentence in parse.sents]
    verbs = [root for root in roots if _heads_a_clause(root)]
    if not verbs:
        if not any(map(_may_be_main_verb, parse)):
            yield Sample(tokens, None, False)
        return
    verb = len(tokens_of(parse[: verbs[0].i + 1].text)) - 2
    if not is_closed(parse.text):
        return
    last = next(token for token in reversed(parse) if token.i == 0 or not token.is_punct)
    yield Sample(tokens, verb, last.pos_ != "CCONJ" and last.lower_ not in ("the", "if", "because"))
    phrases = [token for token in parse if _heads_a_phrase(token)]
    if phrases and draw.random() < 0.25:
        head = draw.choice(phrases)
        text = parse[head.left_edge.i : head.right_edge.i + 1].text
        yield Sample(tokens_of(text[0].upper() + text[1:]), None, False)
    open_ends = [token.i for token in parse[3:] if _needs_more(token)]
    if open_ends and draw.random() < 0.1:
        end = draw.choice(open_ends)
        yield Sample(tokens_of(parse[: end + 1].text), verb if verbs[0].i <= end else None, False)


def _relations(token: Any) -> set[str]:
    return {child.dep_ for child in token.children}


def _heads_a_clause(root: Any) -> bool:
    helpers = [child for child in root.children if child.dep_ in ("aux", "auxpass")]
    if "mark" in _relations(root) or any(helper.tag_ == "TO" for helper in helpers):
        return False
    is_finite = any(verb.tag_ in FINITE for verb in [root, *helpers])
    return root.tag_ == "VB" or (is_finite and bool(_relations(root) & SUBJECTS))


def _may_be_main_verb(token: Any) -> bool:
    """Where the parser finds no main clause but such a verb, it has slipped as often as not."""
    verb = token.head if token.dep_ in ("aux", "auxpass") else token
    is_subordinate = any(
        one.dep_ in ("relcl", "pcomp") or "mark" in _relations(one) or one.left_edge.tag_.startswith("W")
        for one in [verb, *verb.ancestors]
        if one.pos_ in ("VERB", "AUX")
    )
    has_subject = token.tag_ == "VBN" and bool(_relations(token) & SUBJECTS)
    return (token.tag_ in FINITE or has_subject) and not is_subordinate


def _heads_a_phrase(token: Any) -> bool:
    stands_alone = (
        token.pos_ in ("VERB", "AUX") and token.tag_ not in ("VBG", "VBN") and token.dep_ != "advcl"
    )
    is_bare_clause = token.dep_ == "advcl" and token.left_edge.pos_ not in ("SCONJ", "PART")
    is_long = token.right_edge.i - token.left_edge.i >= 4
    return token.dep_ in PHRASES and is_long and not stands_alone and not is_bare_clause


def _needs_more(token: Any) -> bool:
    is_opener = token.dep_ in ("cc", "mark", "poss", "aux", "auxpass", "nsubj") or token.lower_ in (
        "the",
        "a",
    )
    return bool((is_opener and (token.head.i > token.i or token.dep_ == "cc")) or "pobj" in _relations(token))


def report(grammar: Grammar, held_out: list[Sample]) -> None:
    chances = grammar([" ".join(sample.tokens[:-1]) for sample in held_out])
    is_whole = np.array([sample.is_whole for sample in held_out])
    for name, which in (("whole sentences", is_whole), ("others", ~is_whole)):
        print(f"held out: of {which.sum()} {name}, {np.mean(chances[which] > 0.5):.1%} are taken for whole")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--out", type=Path, default=SHIPPED_GRAMMAR, help="default: the package's file")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    import spacy

    draw = random.Random(args.seed)
    texts = sorted(set(sentences(args.data, draw)) - {""})
    if not texts:
        parser.error(f"{args.data} holds no English *.train corpus")
    draw.shuffle(texts)
    parses = spacy.load("en_core_web_sm", disable=["ner", "lemmatizer"]).pipe(texts)
    labelled = [sample for parse in parses for sample in samples(parse, draw)]
    held = round(HELD_OUT * len(labelled))
    grammar = learn(labelled[held:], args.seed)
    report(grammar, labelled[:held])
    grammar.save(args.out)


if __name__ == "__main__":
    main()
