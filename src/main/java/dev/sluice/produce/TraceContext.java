package dev.sluice.produce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.internals.RecordHeaderFactory;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** A request's W3C trace context, which its records carry on as headers. */
record TraceContext(List<Header> headers) {
    private static final String PARENT = "traceparent";
    private static final String STATE = "tracestate";
    private static final int LONGEST_STATE = 512;
    private static final Pattern VALID_PARENT =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
    private static final TraceContext NONE = new TraceContext(List.of());

    /** A malformed context is dropped, as the standard asks. */
    static TraceContext of(HttpServerRequest request) {
        String parent = request.getHeader(PARENT);
        if (parent == null || !VALID_PARENT.matcher(parent).matches()) {
            return NONE;
        }
        List<Header> headers = new ArrayList<>(List.of(RecordHeaderFactory.header(PARENT, parent.getBytes(US_ASCII))));
        String state = String.join(",", request.headers().getAll(STATE));
        if (!state.isEmpty() && state.length() <= LONGEST_STATE) {
            headers.add(RecordHeaderFactory.header(STATE, state.getBytes(US_ASCII)));
        }
        return new TraceContext(headers);
    }

    /** A record that has a context of its own keeps it. */
    void addTo(Headers record) {
        if (!headers.isEmpty() && record.lastHeader(PARENT) == null) {
            headers.forEach(record::add);
        }
    }
}
