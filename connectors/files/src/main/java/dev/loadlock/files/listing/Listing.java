package dev.loadlock.files.listing;

import java.util.List;

/**
 * What a path names now.
 *
 * @param files in natural order of their names
 * @param warnings about files that may hold data but were passed over
 */
public record Listing(List<ListedFile> files, List<String> warnings) {}
