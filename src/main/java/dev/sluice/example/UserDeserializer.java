package dev.sluice.example;

import dev.sluice.record.JavaDeserializer;

public class UserDeserializer extends JavaDeserializer<User> {
    public UserDeserializer() {
        super(User.class);
    }
}
