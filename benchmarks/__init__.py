"""The benchmark behind `./run bench`. docs/performance.md describes the method."""
