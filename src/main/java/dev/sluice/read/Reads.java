package dev.sluice.read;

import dev.sluice.memory.MemoryAccount;
import io.vertx.core.Vertx;
import jakarta.inject.Singleton;

/** What all reads and tails share. */
@Singleton
record Reads(ReaderPool readers, Feed feed, ReadConfig config, Vertx vertx, MemoryAccount account) {}
