package dev.loadlock.core.source;

import dev.loadlock.core.run.Cancellation;
import dev.loadlock.core.run.Progress;
import dev.loadlock.core.warehouse.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

/**
 * What a source is asked to look at.
 *
 * @param files those of {@link Source#files} to read, in its order; there may be none
 * @param zone the project's, for times without an offset that are read as instants
 * @param showValues false keeps cell values out of every message
 * @param scratch an existing folder for temporary files, which the survey deletes when it closes
 * @param lockTimeout how long to wait for a source that another has locked
 * @param slices of a transformation's window, in order; none for any other source
 */
public record SurveyRequest(
    List<SourceFile> files,
    ZoneId zone,
    boolean showValues,
    Path scratch,
    Duration lockTimeout,
    Cancellation cancellation,
    Progress progress,
    List<Window> slices) {}
