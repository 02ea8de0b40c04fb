package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** The rows of one pipeline, as its users ask for them. */
public record RowsApi(Api api, String pipeline) {

    public Reply get(String parameters) {
        return api.get("/api/pipelines/" + pipeline + "/rows?" + parameters);
    }

    /** The values by key, in the order of the answer. */
    public Map<String, JsonNode> list(String parameters) {
        Map<String, JsonNode> rows = new LinkedHashMap<>();
        addTo(rows, get(parameters).ok());
        return rows;
    }

    /** Of all pages. */
    public Map<String, JsonNode> all(String parameters) {
        Map<String, JsonNode> rows = new LinkedHashMap<>();
        JsonNode page = Reply.JSON.createObjectNode();
        while (!page.path("end").asBoolean()) {
            page = get(parameters + "&cursor=" + page.path("cursor").asText()).ok();
            addTo(rows, page);
        }
        return rows;
    }

    /** Returns once everything written so far is in the rows. */
    public RowsApi current() {
        assertThat(get("limit=1&wait=60000").ok().path("current").asBoolean()).isTrue();
        return this;
    }

    private static void addTo(Map<String, JsonNode> rows, JsonNode answer) {
        answer.path("rows")
                .forEach(row -> assertThat(rows.put(row.path("key").asText(), row.path("value")))
                        .isNull());
    }
}
