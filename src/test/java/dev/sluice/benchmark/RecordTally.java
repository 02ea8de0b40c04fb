package dev.sluice.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.testing.Kafka;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/** Counts the records in a stream of JSON by their offset fields, so that no contender pays for a parser here. */
final class RecordTally {
    /** Its first letter is rare, which makes the search quick. */
    private static final String FIELD = "ffset\":";

    private static final int KEPT = 1024;

    private final byte[] buffer = new byte[256 * 1024];
    private long records;

    long records() {
        return records;
    }

    /** Reads to the end, or until the tally has reached the limit. Gives the last kilobyte. */
    String drain(InputStream body, long limit) throws IOException {
        int kept = 0;
        for (int length; records < limit && (length = body.read(buffer, kept, buffer.length - kept)) >= 0; ) {
            String text = new String(buffer, 0, kept + length, ISO_8859_1);
            for (int at = text.indexOf(FIELD, kept - FIELD.length() + 1);
                    at >= 0;
                    at = text.indexOf(FIELD, at + FIELD.length())) {
                records++;
            }
            kept = Math.min(KEPT, text.length());
            System.arraycopy(buffer, text.length() - kept, buffer, 0, kept);
        }
        return new String(buffer, 0, kept, ISO_8859_1);
    }

    /** Counts one call's answer. A null body makes it a GET. */
    String call(URI uri, String mediaType, String body, long limit) throws IOException {
        HttpURLConnection call = (HttpURLConnection) uri.toURL().openConnection();
        call.setRequestProperty("Accept", mediaType);
        if (body != null) {
            call.setRequestProperty("Content-Type", mediaType);
            call.setDoOutput(true);
            call.getOutputStream().write(Kafka.bytes(body));
        }
        try (InputStream reply = call.getInputStream()) {
            return drain(reply, limit);
        }
    }

    String call(URI uri, String mediaType, String body) throws IOException {
        return call(uri, mediaType, body, Long.MAX_VALUE);
    }

    /** A string member at the end of a page. */
    static String member(String pageEnd, String name) {
        int start = pageEnd.lastIndexOf("\"" + name + "\":\"") + name.length() + 4;
        return pageEnd.substring(start, pageEnd.indexOf('"', start));
    }
}
