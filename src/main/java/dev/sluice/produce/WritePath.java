package dev.sluice.produce;

import dev.sluice.produce.send.BatchChannel;
import jakarta.inject.Singleton;

/** What all writes share. */
@Singleton
record WritePath(BatchChannel channel, WriteMemory memory, ProducerPlugins plugins, WriteMetrics metrics) {}
