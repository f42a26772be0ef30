"""The readers that use a pretrained sentence encoder, served by ONNX Runtime: untrained, and trained."""

import random
import re
import warnings

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from spellchecker import SpellChecker
from tokenizers import Tokenizer

from benchmarks.complaints.labelled import ABSENT, SCORED, Labelled, Reading, count, f1

MODEL = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"  # 23 MB; the full weights are 90 MB, too many to bundle
_CLAUSE = re.compile(r"[^.,;!?\n]+")
_FRAMES = (
    "{}",
    "I have {}",
    "since yesterday {} and I am worried",
    "my son has {}",
    "{} for two weeks",
    "no {}",
)


class Encoder:
    """Gives a vector for each token of a text, on one thread."""

    def __init__(self):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(hf_hub_download(MODEL, WEIGHTS), options)
        self._tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(512)

    def tokens(self, text):
        ids = np.array([self._tokenizer.encode(text).ids])
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return self._session.run(None, given)[0][0]

    def offsets(self, text):
        return self._tokenizer.encode(text).offsets

    def sentence(self, text):
        mean = self.tokens(text).mean(axis=0)
        return mean / np.linalg.norm(mean)


class ZeroShot:
    """Reports a finding if a clause is like its question. Only the threshold is chosen, on `texts`."""

    def __init__(self, encoder, questions, texts):
        self._encoder = encoder
        wordings = [(questions[id].label, questions[id].text, id.replace("_", " ")) for id in SCORED]
        self._wanted = np.array([[encoder.sentence(text) for text in each] for each in wordings])
        scores = [self._scores(each.text) for each in texts]
        self._threshold = max(
            np.arange(0.3, 0.9, 0.02), key=lambda level: f1(count(texts, [_over(s, level) for s in scores]))
        )

    def _scores(self, text):
        clauses = np.array([self._encoder.sentence(clause) for clause in _CLAUSE.findall(text) or [text]])
        likeness = (self._wanted @ clauses.T).max(axis=1)
        # Every eye complaint is somewhat like every question, so each clause votes only for its best.
        return np.where(likeness == likeness.max(axis=0), likeness, 0).max(axis=1)

    def __call__(self, text):
        return _over(self._scores(text), self._threshold)


class Learned:
    """Reports a finding if a small network sees it in any token's vector.

    It learns each labelled finding from the words that the phrases mark for it. A linear layer that learnt
    from whole texts' labels did less well on the third round.
    """

    def __init__(self, encoder, reader, texts):
        self._encoder = encoder
        features = np.concatenate([encoder.tokens(each.text) for each in texts])
        labels = np.concatenate([self._labels(reader, each) for each in texts])
        self._network = MLPClassifier(
            (256,), alpha=0.03, max_iter=12, batch_size=256, learning_rate_init=0.002, random_state=0
        )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._network.fit(features, labels)

    def _labels(self, reader, text):
        starts, ends = np.array(self._encoder.offsets(text.text)).T
        labels = np.zeros((len(starts), len(SCORED)), np.int8)
        for mention in reader.read(text.text).mentions:
            if mention.id in text.present and mention.value not in ABSENT:
                labels[
                    (mention.start <= starts) & (starts < mention.end) & (starts < ends),
                    SCORED.index(mention.id),
                ] = 1
        return labels

    def __call__(self, text, threshold=0.5):
        return _over(self._network.predict_proba(self._encoder.tokens(text)).max(axis=0), threshold)


def both(by_phrases, learned, threshold=0.9):
    """Return a reader that adds to the phrases' findings those of which the model is sure."""

    def read(text):
        first = by_phrases(text)
        return Reading(first.present | (learned(text, threshold).present - first.denied), first.denied)

    return read


def generated_texts(phrases, by_phrases, each=80):
    """Return short texts drawn from the phrases, which label them, so that the model knows what they know."""
    rng, texts = random.Random(0), []
    common = [word for word, _ in SpellChecker().word_frequency.dictionary.most_common(40_000)]
    endings = {}

    def say(pattern):
        steps = (step for step in pattern.steps if not step.optional or rng.random() < 0.5)
        return " ".join(word(rng.choice(sorted(step.atoms))) for step in steps)

    def word(atom):
        if atom.endswith("*"):
            if atom not in endings:
                endings[atom] = [each for each in common if each.startswith(atom[:-1])][:4] or [atom[:-1]]
            return rng.choice(endings[atom])
        if atom.startswith("$"):
            return say(rng.choice(phrases.groups[atom][:6])) if atom in phrases.groups else ""
        return atom

    for id in SCORED:
        patterns = [pattern for meaning, pattern in phrases.answers if meaning.ids == (id,)]
        for pattern in rng.choices(patterns, k=each):
            text = say(pattern)
            if pattern.sites:
                site = "elsewhere" if rng.random() < 0.2 else rng.choice(sorted(pattern.sites))
                part = word(f"${site}")
                text = rng.choice([f"{text} in my {part}", f"my {part} is {text}"]) if part else text
            if pattern.needs:
                text += " " + word(rng.choice(sorted(pattern.needs)))
            text = rng.choice(_FRAMES).format(text)
            texts.append(Labelled(text, by_phrases(text).present))
    return texts


def _over(scores, threshold):
    return Reading(frozenset(id for id, score in zip(SCORED, scores, strict=True) if score >= threshold))
