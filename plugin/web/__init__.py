"""Pages and servers. Thin: parse, call, print."""
