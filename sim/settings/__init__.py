"""What a scenario can say of a life: plain schemas, and the units that users type."""
