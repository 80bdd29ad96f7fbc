"""The brain on CUDA. Without it these are skipped."""

import warnings

import pytest
import torch
from conftest import born, grown

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")

BRAINS = [
    *([f"brain.learning={mode}"] for mode in ("replay", "naive", "batch", "rehearsal")),
    ["brain.labels=encounter"],
    ["brain.learning=ewc", "brain.embedder.loss=time_contrastive"],
    ["brain.embedder={roughen: true, crop: 0.9, clip: 1, loss: softmax}"],
]


def waits_in_a_life(scenario):
    life = born(scenario, device="cuda")
    torch.cuda.set_sync_debug_mode("warn")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(3):
                life.live_a_day()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    return sum("synchronizing" in str(warning.message) for warning in caught)


@pytest.mark.parametrize("brain", BRAINS, ids=" ".join)
def test_more_updates_do_not_wait_for_the_gpu_more_often(family, brain):
    def waits(updates):
        effort = [f"brain.{network}.updates={updates}" for network in ("embedder", "autoencoder")]
        return waits_in_a_life(family(*brain, *effort, "probes.recognition=null"))

    assert 0 < waits(50) < waits(2) + 48  # a wait at each step of just one night would be too many


@pytest.mark.parametrize("mode", ["batch", "rehearsal"])
def test_kept_frames_stay_on_the_gpu(family, mode):
    past = grown(family(f"brain.learning={mode}"), device="cuda").brain.learning
    assert {frames.device.type for frames in past.frames.values()} == {"cuda"}
