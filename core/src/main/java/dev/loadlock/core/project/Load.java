package dev.loadlock.core.project;

import dev.loadlock.core.source.Source;
import dev.loadlock.core.table.TableName;
import dev.loadlock.core.target.Target;

/** A table, with all that it takes to fill it. */
public record Load(
    String name, TableName table, Source source, Target target, TableSettings settings) {}
