package dev.sluice.example;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.Serializable;
import java.time.LocalDate;

/** What dev mode's {@code users} topic holds, in the {@code java} format. */
@RegisterForReflection(serialization = true)
public record User(long id, String name, LocalDate birthDay) implements Serializable {}
