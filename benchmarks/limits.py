"""How soon input past each limit is refused, and how long input just within one takes to check.

python benchmarks/limits.py
"""

import tempfile
from pathlib import Path

from measure import command
from PIL import Image

ALIASES = "a0: &a0 [1]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
HUNDRED = list(range(1, 101))
SWEEP = f"sweep:\n  seed: {HUNDRED}\n  brain.embedder.updates: {HUNDRED}\n"
PAST = {
    "a file of 20 MB": "#" * 20_000_000,
    "100,000 levels": f"title: {'[' * 100_000}{']' * 100_000}",
    "aliases for 9^12 values": ALIASES,
    "a billion people": "people.relatives.count: 1000000000",
    "a billion days": "duration: 1000000000",
    "a million runs": f"{SWEEP}  brain.autoencoder.updates: {HUNDRED}",
    "a photo of 200 million pixels": "faces.photos: photos",
    "frames that cannot fit": "duration: 100 years\nfaces.size: 256\nbrain.learning: batch\n"
    "camera.frames_per_minute: 60",
}
WITHIN = {
    "5,000 people for 100 years": "duration: 100 years\npeople.relatives.count: 4998",
    "a sweep of 10,000 runs": SWEEP,
}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        file, photos = Path(scratch, "life.yaml"), Path(scratch, "photos", "somebody")
        photos.mkdir(parents=True)
        Image.new("1", (20_000, 10_000)).save(photos / "huge.png")
        for label, text in (PAST | WITHIN).items():
            file.write_text(f"extends: small_family\n{text}\n", encoding="utf-8")
            if label in PAST:
                command(f"refusing {label}", file, "--out", Path(scratch, label), most=5, status=2)
            else:
                command(f"check, {label}", "check", file)


if __name__ == "__main__":
    main()
