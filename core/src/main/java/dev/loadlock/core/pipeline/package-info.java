/** The one path that every run takes: claim, stage, measure, judge, publish. */
@NullMarked
package dev.loadlock.core.pipeline;

import org.jspecify.annotations.NullMarked;
