"""The data channel: reading the files that apps store, without changing them."""
