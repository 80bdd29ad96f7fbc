"""Carrying runs out, on this machine or with Slurm."""
