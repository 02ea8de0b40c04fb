/**
 * All that depends on what Kafka does not publish. Each class says why no public API serves, and has a test that fails
 * when a new release of Kafka breaks its assumption.
 */
package dev.sluice.internals;
