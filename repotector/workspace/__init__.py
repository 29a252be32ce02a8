"""The one context of a request, and what several operations read or write through it."""
