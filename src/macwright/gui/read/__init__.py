"""Reading all that an element holds, also off screen: as Markdown, or to find something in it."""
