"""The objects of Reddit's API, drawn from what a viewer may see."""
