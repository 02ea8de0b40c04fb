package dev.sluice.pipelines.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.sluice.json.JsonBuffer;
import dev.sluice.pipelines.aggregation.Measures;
import dev.sluice.pipelines.definition.Pipeline;
import dev.sluice.record.Format;
import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A row as the API shows it.
 *
 * @param value JSON: an object with each measure, or a table's value as a read shows it
 * @param from with {@code to}, the window of a row in a series
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RowView(
        String key,
        @JsonRawValue @Schema(implementation = Object.class) String value,
        @Nullable String valueEncoding,
        @Nullable Instant from,
        @Nullable Instant to) {

    public static RowView of(Row row, Pipeline pipeline) {
        if (pipeline.type() != Pipeline.Type.TABLE) {
            Measures measures = pipeline.measures();
            return of(row, measures.toJson(measures.fromStored(row.stored())), null);
        }
        Format.Shown value = TableRow.of(row.stored()).value();
        if (value == null || value.kind() == Format.Shown.Kind.JSON) {
            return of(row, value == null ? JsonBuffer.ascii("null") : value.bytes(), null);
        }
        return of(
                row,
                new JsonBuffer(64).string(value.text()).take(),
                value.kind() == Format.Shown.Kind.BASE64 ? "base64" : null);
    }

    private static RowView of(Row row, byte[] json, @Nullable String encoding) {
        return new RowView(row.keyText(), new String(json, UTF_8), encoding, null, null);
    }

    public static RowView inSeries(Row row, Pipeline pipeline) {
        RowView view = of(row, pipeline);
        Instant from = Instant.ofEpochMilli(row.window());
        return new RowView(
                view.key,
                view.value,
                null,
                from,
                from.plus(requireNonNull(pipeline.windows()).size()));
    }
}
