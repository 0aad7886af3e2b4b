"""Notes' store. `store.NoteStore` opens it, and its `features` says what a note holds besides text."""
