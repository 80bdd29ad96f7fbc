"""What a folder in format 1 lacks, worked out from what it has. Its files stay as they are."""

lazy import pandas as pd

# The defaults of format 1's brain that have changed since. Its scenario.yaml spells them out.
DEFAULTS_OF_FORMAT_1: dict[str, dict[str, object]] = {
    "embedder": {
        "optimiser": "adamw",
        "learning_rate": 0.001,
        "scale": 32,
        "batch": 48,
        "updates": 8,
    },
    "autoencoder": {"updates": 60, "settle": 800},
    "memory": {"prototype": "medoid", "frames": 16, "span": 64},
    "replay": {"prototypes": 100},
}
GAIN_OF_FORMAT_1 = 1.2  # in `habituation` and `preference`
WORDS = {
    "compact": "compact convolutional",
    "adamw": "AdamW",
    "sgd": "SGD",
    "arcface": "ArcFace",
    "replay": "frames that an autoencoder generated from stored codes (replay)",
    "naive": "nothing from earlier days (naive)",
    "batch": "stored frames from all earlier days (batch)",
    "rehearsal": "a small store of earlier frames (rehearsal)",
}


def runs_of_format_1(runs: pd.DataFrame) -> pd.DataFrame:
    if not len(runs):
        return runs
    runs = with_settings_used(runs)
    return runs.assign(**{"brain.description": runs.apply(description, axis=1)})


def with_settings_used(runs: pd.DataFrame) -> pd.DataFrame:
    """Format 1 gave an untaught brain a taught one's settings. This adds those that it used."""
    if not (untaught := runs["brain.labels"] == "encounter").any():
        return runs
    used = {key: runs[f"brain.grouping.{key}"] for key in ("scale", "margin", "local_contrast")}
    used["learning_rate"] = runs["brain.embedder.learning_rate"] * runs["brain.grouping.caution"]
    columns = {f"brain.embedder.{key}": values for key, values in used.items()}
    return runs.assign(**{f"{k}.used": runs[k].mask(untaught, own) for k, own in columns.items()})


def description(run: pd.Series) -> str:
    def own(key: str) -> object:
        value = run.get(f"brain.embedder.{key}.used", run[f"brain.embedder.{key}"])
        return WORDS.get(value, value)

    effort = f"{own('epochs')} epochs" if own("epochs") else f"{own('updates')} updates"
    return (
        f"A {own('backbone')} network learnt from scratch with the {own('loss')} loss. Each night "
        f"it had {effort} in batches of {own('batch')} ({own('optimiser')}, learning rate "
        f"{own('learning_rate'):g}). "
        f"It learnt from the day's frames and {WORDS[run['brain.learning']]}."
    )
