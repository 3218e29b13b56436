"""Shows a turn the sources that it needs: whole, as passages, or as notes on each part."""
