package dev.sluice.read;

/** The JSON of a page, and how far it got. */
record Page(byte[] json, Scan scan) {}
