"""Looking-time experiments: their design, their stimuli, and the model of looking."""
