package dev.sluice.listener;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** What one poll gave of one partition, and the lease under which it was read. */
record Run(TopicPartition partition, Lease lease, List<ConsumerRecord<byte[], byte[]>> records) {}
