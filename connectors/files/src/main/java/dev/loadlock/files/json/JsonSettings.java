package dev.loadlock.files.json;

import dev.loadlock.files.scan.NullMarkers;
import dev.loadlock.files.typing.Conventions;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * The {@code json} block.
 *
 * @param records the keys that lead to the array of records; none for the top of the file, and
 *     empty to have it detected
 */
public record JsonSettings(
    Optional<List<String>> records,
    Optional<Charset> encoding,
    Conventions conventions,
    NullMarkers nullMarkers)
    implements Serializable {}
