package dev.sluice.benchmark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.testing.Kafka;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/** Counts the records in a stream of JSON by their offset fields, so that no contender pays for a parser here. */
final class RecordTally {
    private static final String FIELD = "\"offset\":";

    private final byte[] buffer = new byte[256 * 1024];
    private long records;

    long records() {
        return records;
    }

    /** Reads to the end, or until the tally has reached the limit. Gives the last kilobyte. */
    String drain(InputStream body, long limit) throws IOException {
        String last = "";
        for (int length; records < limit && (length = body.read(buffer)) >= 0; ) {
            String text = last + new String(buffer, 0, length, ISO_8859_1);
            for (int at = text.indexOf(FIELD, last.length() - FIELD.length() + 1);
                    at >= 0;
                    at = text.indexOf(FIELD, at + 1)) {
                records++;
            }
            last = text.substring(Math.max(0, text.length() - 1024));
        }
        return last;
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
