"""How a brain knows who is who: it is told, or it works that out."""
