package dev.sluice.record;

import com.fasterxml.jackson.core.io.SerializedString;

/** The two parts of a record that have a format. */
public enum Side {
    KEY("key"),
    VALUE("value");

    private final SerializedString field;
    private final SerializedString encodingField;

    Side(String field) {
        this.field = new SerializedString(field);
        this.encodingField = new SerializedString(field + "Encoding");
    }

    SerializedString field() {
        return field;
    }

    SerializedString encodingField() {
        return encodingField;
    }

    @Override
    public String toString() {
        return field.getValue();
    }
}
