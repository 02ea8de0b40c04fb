package dev.sluice.read;

import io.vertx.core.Vertx;
import jakarta.inject.Singleton;

/** What all reads and tails share. */
@Singleton
record Reads(ReaderPool readers, Feed feed, ReadConfig config, Vertx vertx, ReadMemory memory) {}
