"""Turns that outlive the process that runs them."""
