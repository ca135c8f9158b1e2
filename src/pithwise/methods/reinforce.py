"""Mollá (2017): one policy, trained on a corpus, selects or skips each sentence in turn.

The learning rule is in `pithwise.training.reinforce`.
"""

import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from pithwise.errors import InputError
from pithwise.files import StrPath
from pithwise.methods.encoder import Encoder, OnnxEncoder, as_encoder, encode
from pithwise.methods.method import Choice, Method, Task
from pithwise.methods.policy_file import PolicyFile, Tensors
from pithwise.methods.reinforce_network import Network, initial_weights
from pithwise.methods.reinforce_settings import Settings
from pithwise.methods.reinforce_state import State
from pithwise.methods.reinforce_vocabulary import Vocabulary
from pithwise.process.episode import Episode
from pithwise.text.unit import Unit

ENCODER_VARIABLE = "PITHWISE_ENCODER"

# A policy file keeps its encoder's vector for this text, to know that encoder again.
_PROBE = "Which river feeds the lake, and when does it freeze?"


@dataclass(frozen=True, eq=False, repr=False)
class Reinforce(Method):
    """A trained agent. Make one with `pithwise.training.train`, and open it with `load`."""

    name = "reinforce"
    needs_budget = False

    settings: Settings
    vocabulary: Vocabulary
    weights: Tensors
    encoder: Encoder | None = None

    def choose(self, task: Task) -> Choice:
        units = task.source.units
        return self.act(self.state(units, task.query, task.source.language), Episode(units, task.budget))

    def state(self, units: Sequence[Unit], query: str | None, language: str) -> State:
        return State(units, query, language, self.settings, self.vocabulary, self.encoder)

    def act(self, state: State, episode: Episode) -> Choice:
        """Take the likelier action each time."""
        walk = Network(self.weights, state).walk(episode, [0.5] * state.sentences)
        # The paper's agent may select nothing, or fewer sentences than were asked for.
        likeliest = np.argsort(walk.skip_chance, kind="stable").tolist()
        for number in (*likeliest, *range(state.sentences, len(episode.units))):
            if episode.may_stop:
                break
            episode.add(number)
        return Choice(episode.stop(), dict(enumerate((1 - walk.skip_chance).tolist())))

    @classmethod
    def untrained(
        cls, settings: Settings, vocabulary: Vocabulary, encoder: Encoder | None, random: np.random.Generator
    ) -> "Reinforce":
        weights = initial_weights(_probe_state(settings, vocabulary, encoder), settings.hidden, random)
        return cls(settings, vocabulary, weights, encoder)

    def to_file(self) -> PolicyFile:
        settings, tensors = asdict(self.settings), self.weights | self.vocabulary.to_tensors()
        if self.encoder is not None:
            tensors["encoder_probe"] = encode(self.encoder, [_PROBE])[0]
            settings["encoder"] = str(self.encoder.folder) if isinstance(self.encoder, OnnxEncoder) else None
        return PolicyFile(self.name, settings, tensors)

    @classmethod
    def load(cls, path: StrPath, encoder: Encoder | StrPath | None = None) -> "Reinforce":
        """As `pithwise.load_policy`, for a policy whose encoder is a function or has moved."""
        file = PolicyFile.load(path)
        if file.method != cls.name:
            raise InputError(f"{path}: a policy for the method {file.method}, not {cls.name}")
        try:
            return cls.from_file(file, encoder)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}: not a whole {cls.name} policy: {error}") from error

    @classmethod
    def from_file(cls, file: PolicyFile, encoder: Encoder | StrPath | None = None) -> "Reinforce":
        settings = Settings(**{name: value for name, value in file.settings.items() if name != "encoder"})
        vocabulary = Vocabulary.from_tensors(file.tensors)
        function = _own_encoder(file, encoder) if "encoder" in file.settings else None
        inputs = _probe_state(settings, vocabulary, function).inputs
        shapes = {"hidden": (inputs, settings.hidden), "output": (settings.hidden,), "output_bias": (1,)}
        for name, shape in shapes.items():
            if file.tensors[name].shape != shape or file.tensors[name].dtype != np.float32:
                raise ValueError(f"its {name} weights do not match its settings")
        return cls(settings, vocabulary, {name: file.tensors[name] for name in shapes}, function)


def _probe_state(settings: Settings, vocabulary: Vocabulary, encoder: Encoder | None) -> State:
    """Any state tells how many inputs the network has."""
    return State(
        [Unit(_PROBE, 0, 0, 0, 0, 0, len(_PROBE), _PROBE)], None, "en", settings, vocabulary, encoder
    )


def _own_encoder(file: PolicyFile, given: Encoder | StrPath | None) -> Encoder:
    if given is None:
        given = os.environ.get(ENCODER_VARIABLE) or file.settings["encoder"]
        if given is None:
            raise InputError("this policy's encoder was a function: pass it to Reinforce.load(path, encoder)")
        if not os.path.isdir(given):  # noqa: PTH112 (Path raises on a name that is too long)
            raise InputError(
                f"{given}: the policy's encoder is not there; set {ENCODER_VARIABLE} to its folder"
            )
    encoder = as_encoder(given)
    now, then = encode(encoder, [_PROBE])[0], file.tensors["encoder_probe"]
    # Loose enough for another processor's rounding.
    if now.shape != then.shape or np.linalg.norm(now - then) > 0.2 * np.linalg.norm(then):
        raise InputError("this is not the encoder that the policy was trained with")
    return encoder
