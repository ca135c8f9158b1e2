"""The decision process as a Gymnasium environment. Importing this registers `pithwise/Summary-v0`."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pithwise.batch import Columns, Example
from pithwise.errors import UsageError
from pithwise.extras import require
from pithwise.methods.reinforce_state import Vectors
from pithwise.methods.reinforce_vocabulary import Matrix, Vocabulary
from pithwise.methods.settings import check_number
from pithwise.process.draft import Draft, Edit
from pithwise.process.episode import Episode
from pithwise.summarizer import Summarizer
from pithwise.text.terms import Mask
from pithwise.text.words import count_words
from pithwise.training.data import Corpora, load_examples
from pithwise.training.reward import rouge_l_reward

require("gym", "gymnasium")

import gymnasium  # noqa: E402

__all__ = ["FEATURES", "SummaryEnv"]

# The columns of an observation, each from 0 to 1.
FEATURES = ("present", "chosen", "fits", "room", "position", "words", "query", "centrality", "redundancy")


class SummaryEnv(gymnasium.Env[Matrix, int]):
    """An episode summarizes one example of `corpus`, from its first `max_units` units.

    Action `i < max_units` adds unit `i`; one action for each edit follows; the last stops, for the reward.
    An illegal action changes nothing. `options` are those of `summarize`: a budget, `language`, `units`.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    example: Example
    episode: Episode

    def __init__(
        self,
        corpus: Corpora,
        *,
        max_units: int = 100,
        reward: Callable[[Draft, Example], float] | None = None,
        edits: Sequence[Edit] = (),
        columns: Columns | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.max_units, self.render_mode = max_units, render_mode
        check_number(self, "max_units", least=1, whole=True)
        if other := sorted(options.keys() & {"method", "policy", "compress", "seed"}):
            raise UsageError(f"the environment has no option {other[0]!r}")
        self._summarizer = Summarizer(method="lead", **options)
        self._reward, self._edits = reward, tuple(edits)
        self.examples = load_examples(corpus, {"columns": columns}, need_references=reward is None)[0]
        self.action_space = gymnasium.spaces.Discrete(max_units + len(edits) + 1)  # type: ignore[assignment]
        self.observation_space = gymnasium.spaces.Box(0, 1, (max_units, len(FEATURES)), np.float32)
        self._steps_left = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Matrix, dict[str, Any]]:
        """Start on a random example, or on number `options["example"]`."""
        super().reset(seed=seed)
        index = (options or {}).get("example")
        if index is None:
            index = int(self.np_random.integers(len(self.examples)))
        elif not isinstance(index, int | np.integer) or not 0 <= index < len(self.examples):
            raise UsageError(f"example must be from 0 to {len(self.examples) - 1}, not {index!r}")
        self.example = example = self.examples[index]
        task = self._summarizer.task(example.documents, example.query)
        units, language = task.source.units[: self.max_units], task.source.language
        own = self._reward
        reward = (lambda draft: own(draft, example)) if own else rouge_l_reward(example.references, language)
        self.episode = Episode(units, task.budget, reward=reward, edits=self._edits)
        texts = [unit.text for unit in units]
        vocabulary = Vocabulary.fit((text, language) for text in texts)
        self._vectors = Vectors(vocabulary.weigh([*texts, task.query or ""], language)[0])
        sentences, whole, _ = self._vectors.fixed()
        words = np.array([count_words(text) for text in texts])
        self._fixed = {
            "present": 1,
            "position": [1 / (1 + unit.position) for unit in units],
            "words": words / (words + 25),
            "query": sentences @ self._vectors.question,
            "centrality": sentences @ whole[0],
        }
        # Enough for every unit, an edit after each, and the stop.
        self._steps_left = 2 * self.max_units + 1
        return self._observe(), self._info()

    def step(self, action: int) -> tuple[Matrix, float, bool, bool, dict[str, Any]]:
        if not self._steps_left:
            raise gymnasium.error.ResetNeeded("call reset() to start an episode")
        if not self.action_space.contains(action):
            raise UsageError(f"an action must be in {self.action_space}, not {action!r}")
        action, reward = operator.index(action), 0.0
        if is_legal := bool(self.action_masks()[action]):
            padding = self.max_units - len(self.episode.units)
            reward = self.episode.step(action if action < self.max_units else action - padding)
        done = self.episode.done
        self._steps_left = 0 if done else self._steps_left - 1
        truncated = not done and not self._steps_left
        return self._observe(), reward, done, truncated, self._info() | {"illegal": not is_legal}

    def action_masks(self) -> Mask:
        """Which actions are legal now."""
        legal, count = self.episode.legal(), len(self.episode.units)
        return np.concatenate([legal[:count], np.zeros(self.max_units - count, np.bool_), legal[count:]])

    def render(self) -> Any:
        return self.episode.draft.text if self.render_mode == "ansi" else None

    def _observe(self) -> Matrix:
        episode, limit = self.episode, self.episode.budget.limit
        chosen = np.zeros(len(episode.units), np.float32)
        chosen[list(episode.chosen)] = 1
        columns: dict[str, Any] = self._fixed | {
            "chosen": chosen,
            "fits": episode.addable(),
            "room": 1 - episode.draft.used / limit,
            "redundancy": self._vectors.summary_similarities(chosen)[0],
        }
        observation = np.zeros((self.max_units, len(FEATURES)), np.float32)
        for column, name in enumerate(FEATURES):
            observation[: len(chosen), column] = columns[name]
        return observation.clip(0, 1)

    def _info(self) -> dict[str, Any]:
        # int8, as `action_space.sample(mask)` wants it.
        return {"action_mask": self.action_masks().astype(np.int8), "summary": self.episode.draft.text}


gymnasium.register("pithwise/Summary-v0", entry_point=f"{__name__}:SummaryEnv")
