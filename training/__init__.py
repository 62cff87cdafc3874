"""Scripts that make the weights in resources/models. Run them with `python -m training.NAME`."""
