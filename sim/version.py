"""The version of the package, and that of the model."""

__version__ = "0.2.0.dev0"
# It rises whenever the same settings would give other numbers. tests/test_model_version.py checks.
MODEL_VERSION = 5
