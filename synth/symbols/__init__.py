"""How phones are written: IPA strings, phone sets, and what differs between accents."""
