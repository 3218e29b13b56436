"""One folder a feature, with its commands, its kind of turn and its cards."""
