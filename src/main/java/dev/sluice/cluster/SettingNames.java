package dev.sluice.cluster;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import org.eclipse.microprofile.config.ConfigValue;

/** Names a setting as its user wrote it, so that a message about it leads to the line. */
public final class SettingNames {
    private SettingNames() {}

    public static String asWritten(String name, ConfigValue value) {
        return String.valueOf(value.getSourceName()).startsWith("EnvConfigSource")
                ? CharMatcher.anyOf(".-").replaceFrom(Ascii.toUpperCase(name), '_')
                : name;
    }
}
