"""The six nouns and the sample, as frozen typed records."""
