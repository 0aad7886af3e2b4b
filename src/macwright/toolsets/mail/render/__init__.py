"""A body as a reader sees it: Markdown, with hidden text marked and repeated quotations left out."""
