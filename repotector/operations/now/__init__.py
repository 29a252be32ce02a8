"""`repotector now`: what needs the person who supervises, and how each agent is doing."""
