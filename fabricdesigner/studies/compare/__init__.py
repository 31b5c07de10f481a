"""The same cluster on each kind of fabric: built, priced, and one of them recommended."""
