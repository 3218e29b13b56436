"""The verdict on a draft: what code finds, what the judge says, and their sum."""
