"""What is being asked: the model's reading, its vetting, and so which rubric a request gets."""
