package dev.sluice.read;

import io.vertx.core.buffer.Buffer;

/** The JSON of a page, and how far it got. */
record Page(Buffer json, Scan scan) {}
