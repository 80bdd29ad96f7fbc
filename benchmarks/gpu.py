"""The default run and the papers' own networks on CUDA.

python benchmarks/gpu.py update | headcam | protocol | vgg
"""

import sys

from measure import show, study_by_command
from peers import paper_preset

from models.hardware import Hardware

STUDIES = {
    "headcam": ["headcam", "--repeats", "5"],
    "protocol": ["protocol2", "--repeats", "1", "--set", "brain.preset=paper"],
    "vgg": [
        *("diet_sweep", "--set", "brain.preset=vgg16", "reference=null"),
        "sweep={protocol.people: [100], protocol.frames: [50]}",
    ],
}


def main(name: str) -> None:
    if name == "update":
        paper_preset(Hardware.find("cuda"), 512)
        return
    cost, results = study_by_command(*STUDIES[name], "--device", "cuda")
    show(" ".join(STUDIES[name][:4]), cost.seconds, "s")
    print(results.runs[["arm", "updates", "seconds", "seconds_sleeping"]], results, sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
