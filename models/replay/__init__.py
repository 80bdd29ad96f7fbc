"""What a brain keeps of earlier days, with a file for each way of learning."""
