"""From a window to an outline with refs, or to a picture."""
