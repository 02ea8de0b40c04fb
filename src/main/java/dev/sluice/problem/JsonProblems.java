package dev.sluice.problem;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import java.util.stream.Collectors;

/** Says what is wrong with a JSON body in the caller's terms, without Java class names. */
public final class JsonProblems {
    private JsonProblems() {}

    public static Problem of(JsonProcessingException failure) {
        if (failure instanceof StreamConstraintsException) {
            String limit = failure.getOriginalMessage().replaceFirst(", from `.*`", "");
            return new Problem(ErrorCode.LIMIT_EXCEEDED, "The JSON is past a limit: " + limit);
        }
        if (failure instanceof UnrecognizedPropertyException unknown) {
            return Problem.invalidRequest("Unknown field " + Problem.quote(unknown.getPropertyName()) + "; known are "
                    + unknown.getKnownPropertyIds().stream().sorted().toList());
        }
        if (failure instanceof JsonMappingException mapping) {
            if (mapping.getCause() instanceof JsonProcessingException syntax) {
                return of(syntax);
            }
            return Problem.invalidRequest(subject(mapping) + " has a value of the wrong type");
        }
        JsonLocation place = failure.getLocation();
        String where = place == null ? "" : " at line " + place.getLineNr() + ", column " + place.getColumnNr();
        String reason = failure.getOriginalMessage()
                .replaceFirst("(?s)( \\((start marker|for \\w+ starting) at |: enable `).*", "");
        return Problem.invalidRequest("Malformed JSON" + where + ": " + reason);
    }

    private static String subject(JsonMappingException failure) {
        String path = failure.getPath().stream()
                .map(step -> step.getFieldName() == null ? String.valueOf(step.getIndex()) : step.getFieldName())
                .collect(Collectors.joining("."));
        return path.isEmpty() ? "The JSON" : "Field " + Problem.quote(path);
    }
}
