"""Pure decoders for the blobs in a Messages database. Bytes go in and values come out."""
