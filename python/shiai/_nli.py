"""The model of the `nli` back end, which tells how well a state bears out each criterion."""

from __future__ import annotations

import functools
import math
import re
import threading

try:
    import torch
    import transformers
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "nli needs PyTorch and Transformers: pip install 'shiai[nli]'"
    ) from error

DEFAULT = "cross-encoder/nli-deberta-v3-xsmall"

_SENTENCE_END = re.compile(r"(?<=[.!;])\s+")


class Entailment:
    """A Hugging Face model, by name or folder, that has the label `entailment`."""

    def __init__(self, name: str | None) -> None:
        self.name = name or DEFAULT
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(self.name)
        self._model = transformers.AutoModelForSequenceClassification.from_pretrained(self.name)
        labels = {label.lower(): index for index, label in self._model.config.id2label.items()}
        if "entailment" not in labels:
            raise ValueError(f"{self.name} is no entailment model: its labels are {list(labels)}")
        self._label, self._lock = labels["entailment"], threading.Lock()
        self._model.to("cuda" if torch.cuda.is_available() else "cpu").eval()
        # States repeat, so most decisions never reach the model.
        self._entails = functools.lru_cache(maxsize=1 << 18)(self._run)

    def _run(self, prose: str, sentence: str) -> float:
        with torch.inference_mode():
            tokens = self._tokenizer(prose, sentence, truncation=True, return_tensors="pt")
            logits = self._model(**tokens.to(self._model.device)).logits[0]
            return float(logits.float().softmax(0)[self._label])

    def weigh(self, prose: str, criteria: list[str]) -> list[float]:
        """Return each criterion's share of entailment, going by its best sentence."""
        with self._lock:
            weights = [
                max(self._entails(prose, sentence) for sentence in _SENTENCE_END.split(criterion))
                for criterion in criteria
            ]
        total = math.fsum(weights)
        return [weight / total if total else 1 / len(weights) for weight in weights]
