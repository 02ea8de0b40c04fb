package dev.sluice.example;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.Serializable;
import java.time.LocalDate;

/** The worked example of the {@code java} format: dev mode's {@code users} topic holds these. */
@RegisterForReflection(serialization = true)
public record User(long id, String name, LocalDate birthDay) implements Serializable {}
