package dev.sluice.record;

/** The formats of a topic's keys and values, for one request. */
public record Formats(Format key, Format value) {
    public static final Formats AUTO = new Formats(BasicFormat.AUTO, BasicFormat.AUTO);

    public Format of(Side side) {
        return side == Side.KEY ? key : value;
    }
}
