"""Files, requests, caches, progress and parallel work."""
