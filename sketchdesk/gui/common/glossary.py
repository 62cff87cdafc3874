"""The methods in plain words."""

METHOD_TIPS = {
    "auto": "The most accurate method, and the only one whose scores are compared with strangers'",
    "mcca": "A published method (multi-feature canonical correlation analysis) that learns from "
    "pairs what sketches and photos have in common",
    "cica": "A published method (constrained independent component analysis) that compares the "
    "pixels themselves",
    "mcca-no-bagging": "MCCA with one model in place of many that are averaged",
    "cca": "Canonical correlation analysis: a simpler way to link sketches to photos",
    "pls": "Partial least squares: looks for what varies together in sketches and photos",
    "pca-lda": "A classic method that shortens each face's description, then learns what tells "
    "people apart",
    "lfda": "Local feature-based discriminant analysis: an earlier method for sketches, which "
    "compares faces strip by strip",
}
