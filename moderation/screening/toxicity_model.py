"""A pretrained text classifier, through the optional packages. Only the toxicity worker loads one."""

from importlib import import_module
from pathlib import Path

from django.utils.translation import gettext as _

TOXIC = "toxic"
ALIASES = {"toxicity": TOXIC, "identity_attack": "identity_hate"}
WINDOW, OVERLAP = 256, 32  # tokens
READ = 10_000  # characters: the whole of any comment


class Unusable(Exception):
    """Says why, to the site's operator."""


class ToxicityModel:
    def __init__(self, name: str, *, threads: int) -> None:
        """`name` is one on Hugging Face, or a folder."""
        try:
            self.torch, transformers = import_module("torch"), import_module("transformers")
        except ImportError as error:
            message = _("The package {package} is missing. Install upthread[toxicity].")
            raise Unusable(message.format(package=error.name)) from error
        if name.startswith("/") and not Path(name, "config.json").is_file():
            raise Unusable(_("There is no model in {name}: it has no config.json.").format(name=name))
        self.torch.set_num_threads(threads)
        try:
            # A model is data: none of its own code is run.
            self.tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = transformers.AutoModelForSequenceClassification.from_pretrained(
                name, trust_remote_code=False
            )
            labels = [label.lower() for _index, label in sorted(self.model.config.id2label.items())]
            self.labels = [ALIASES.get(label, label) for label in labels]
            self.scores("A trial, so that a broken model fails here and not on somebody's comment.")
        except Exception as error:  # the libraries raise many kinds
            raise Unusable(_("{name} could not be loaded: {error}").format(name=name, error=error)) from error
        if TOXIC not in self.labels:
            message = _("{name} has no label “toxic” or “toxicity”. Its labels are: {labels}.")
            raise Unusable(message.format(name=name, labels=", ".join(labels)))

    def scores(self, text: str) -> dict[str, float]:
        """From 0 to 1 for each label. A long text is read in parts, and scores as its worst."""
        parts = self.tokenizer(
            text[:READ], truncation=True, max_length=WINDOW, stride=OVERLAP, return_overflowing_tokens=True
        )
        with self.torch.inference_mode():
            logits = self.torch.cat(
                [self.model(self.torch.tensor([ids])).logits for ids in parts["input_ids"]]
            )
        overlapping = self.model.config.problem_type == "multi_label_classification" or len(self.labels) == 1
        chances = logits.sigmoid() if overlapping else logits.softmax(dim=1)
        return dict(zip(self.labels, chances.amax(dim=0).tolist(), strict=True))
