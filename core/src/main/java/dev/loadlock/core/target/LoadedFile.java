package dev.loadlock.core.target;

/** A file whose rows are in the table. The digest is empty if it was not taken. */
public record LoadedFile(String name, String stamp, String digest) {}
