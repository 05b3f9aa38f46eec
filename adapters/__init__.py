"""The outside world as arrays, and back. Nothing here learns, or imports the methods."""
