"""A reward fitted to a person's choices."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from pithwise.errors import InputError, UsageError
from pithwise.files import StrPath
from pithwise.methods.policy.taste import STYLES, Taste, style_of
from pithwise.text.language import detect_languages
from pithwise.text.rarity import FUNCTION_WORD
from pithwise.text.terms import Floats, index_terms
from pithwise.text.unit import Unit
from pithwise.training.preferences.feedback import Excerpt, Preference, read_feedback
from pithwise.training.preferences.inference import SIZES, Differences, mean_weights

# The prior: the chance that one effect is a style or a stem. A stem is more often liked than disliked.
_STYLE_CHANCE, _STEM_CHANCE = 0.05, 0.6
_STEM_SIZE_CHANCES = np.array([0.1, 0.1, 0.3, 0.5])
_LEAST_CHOICES_A_STEM = 2
_USUAL_STEMS = 400
# Each is small, but the many stems that chance lifts a little would add up to noise.
_LEAST_WEIGHT = 0.3
_SHORT_SUMMARY_WORDS = 50


@dataclass(frozen=True, eq=False)
class LearnedReward:
    """A function of a summary's sentences. A lead of 1 over another summary is odds of about e to 1."""

    taste: Taste
    languages: tuple[str, ...]

    def __call__(self, summary: Iterable[Unit | Excerpt]) -> float:
        return sum(_value(self, sentence.text, sentence.start) for sentence in summary)


@lru_cache(maxsize=20_000)
def _value(reward: LearnedReward, text: str, start: int) -> float:
    stems = sorted({stem for language in reward.languages for stem in index_terms([text], [language]).stems})
    taste = reward.taste
    return float(taste.style @ style_of(text, start)) + sum(taste.stems.get(stem, 0.0) for stem in stems)


def learn_reward(path: StrPath, *, seed: int = 0) -> LearnedReward:
    """The reward that best explains a feedback file. `ASRL(reward=...)` takes it."""
    return fit_reward(read_choices(path), generator(seed))


def read_choices(path: StrPath) -> list[Preference]:
    if not (preferences := list(read_feedback(path))):
        raise InputError(f"{path}: no choices yet; make some under Teach in pithwise serve --feedback FILE")
    return preferences


def generator(seed: int) -> np.random.Generator:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise UsageError(f"seed must be a whole number of at least 0, not {seed!r}")
    return np.random.default_rng(seed)


def fit_reward(preferences: Sequence[Preference], random: np.random.Generator) -> LearnedReward:
    languages = [detect_languages([each.text for each in choice.documents]) for choice in preferences]
    stem_leads = list(map(_stem_leads, preferences, languages))
    choices_of = Counter(stem for leads in stem_leads for stem in leads)
    stems = sorted(stem for stem, count in choices_of.items() if count >= _LEAST_CHOICES_A_STEM)
    column_of = {stem: column for column, stem in enumerate(stems, len(STYLES))}

    entries = []
    for row, (choice, leads) in enumerate(zip(preferences, stem_leads, strict=True)):
        cells = dict(enumerate(_styles(choice.better) - _styles(choice.worse)))
        cells |= {column_of[stem]: lead for stem, lead in leads.items() if stem in column_of}
        # Long summaries differ by more, and are no easier to judge.
        scale = math.sqrt(max(1, choice.words / _SHORT_SUMMARY_WORDS))
        entries += [(row, column, lead / scale) for column, lead in cells.items()]

    # A stem that comes up often is the likelier to be one that the reader cares about.
    shares = np.array([choices_of[stem] for stem in stems], np.float64)
    # Choices on a few texts show few stems, which makes none of them likelier to matter.
    shares *= min(1, len(stems) / _USUAL_STEMS) / max(1, shares.sum())
    style_prior = np.full((len(SIZES), len(STYLES)), _STYLE_CHANCE / len(SIZES) / len(STYLES))
    prior = np.hstack([style_prior, _STEM_CHANCE * np.outer(_STEM_SIZE_CHANCES, shares)])
    weights = mean_weights(Differences(*map(np.array, zip(*entries, strict=True))), prior, random)
    liked = {stem: float(weights[at]) for stem, at in column_of.items() if abs(weights[at]) >= _LEAST_WEIGHT}
    seen = tuple(sorted({language for each in languages for language in each}))
    return LearnedReward(Taste(weights[: len(STYLES)], liked), seen)


def _styles(summary: Sequence[Excerpt]) -> Floats:
    sums: Floats = np.sum([style_of(sentence.text, sentence.start) for sentence in summary], axis=0)
    return sums


def _stem_leads(choice: Preference, languages: Sequence[str]) -> dict[str, int]:
    """For each content stem, how many more sentences of the better summary hold it than of the worse."""
    leads = Counter[str]()
    for sign, summary in ((1, choice.better), (-1, choice.worse)):
        for sentence in summary:
            terms = index_terms([" ".join(sentence.text.split())], [languages[sentence.document]])
            stems = list(terms.stems)
            content = {stems[number] for number in terms.stem_of_form[~(terms.frequency >= FUNCTION_WORD)]}
            leads.update({stem: sign for stem in content if not stem[:1].isdigit()})
    return {stem: lead for stem, lead in leads.items() if lead}
