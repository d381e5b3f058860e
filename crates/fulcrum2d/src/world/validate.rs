//! Rebuilding the incremental structures from scratch, to compare.
