"""What all probes share: the stimuli, the observers and the scoring of pairs."""
