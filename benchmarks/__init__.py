"""Scripts that measure SketchDesk. Run each as `python -m benchmarks.NAME`."""
