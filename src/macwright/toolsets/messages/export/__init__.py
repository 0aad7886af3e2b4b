"""Writers that turn a stream of messages into a document."""
