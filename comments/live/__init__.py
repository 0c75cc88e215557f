"""Live threads. Workers note what changed in `history`, and the ASGI process in `server` tells watchers."""
