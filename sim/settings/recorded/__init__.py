"""A recorded schedule: who was in view when, as a lab or a coding tool has it in a table."""
