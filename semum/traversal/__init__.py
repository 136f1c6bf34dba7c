"""Questions that follow edges: from people to people, from people to concepts, and between concepts."""
