/**
 * What runs on a cluster's executors, around the readers of {@code dev.loadlock.files}. It may use
 * only the classes that {@code ReaderJar} packs, and the libraries that come with Spark.
 */
@NullMarked
package dev.loadlock.spark.source.files.executor;

import org.jspecify.annotations.NullMarked;
