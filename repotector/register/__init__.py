"""The store of visits, claims, missions and events. Hooks open it, so its imports stay light."""
