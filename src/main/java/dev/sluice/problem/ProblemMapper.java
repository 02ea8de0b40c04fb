package dev.sluice.problem;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.quarkus.resteasy.reactive.jackson.runtime.mappers.BuiltinMismatchedInputExceptionMapper;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import org.jboss.resteasy.reactive.ResteasyReactiveClientProblem;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jboss.resteasy.reactive.server.SimpleResourceInfo;

/** Turns whatever Sluice's resources throw into problem details. */
class ProblemMapper {

    // MismatchedInputException is named so that this mapper replaces the one that Quarkus has for it.
    @ServerExceptionMapper({Throwable.class, WebApplicationException.class, MismatchedInputException.class})
    Response map(Throwable failure, RoutingContext request, SimpleResourceInfo resource) {
        Class<?> thrower = resource.getResourceClass();
        if (thrower != null && !OwnResources.contains(thrower) && !(failure instanceof Problem)) {
            return asQuarkusWould(failure);
        }
        Problem problem = classify(failure, request.request());
        Response.ResponseBuilder response = Response.status(problem.code().status())
                .type(ProblemResponse.MEDIA_TYPE)
                .entity(ProblemResponse.body(problem).toBuffer().getBytes());
        ProblemResponse.headers(problem).forEach(response::header);
        return response.build();
    }

    /** A mapper cannot decline, but what it throws reaches Quarkus's own error handler. */
    private static Response asQuarkusWould(Throwable failure) {
        if (failure instanceof MismatchedInputException mismatch) {
            return new BuiltinMismatchedInputExceptionMapper().toResponse(mismatch);
        }
        // A REST client's exception holds another server's answer, which is not the caller's to see.
        if (failure instanceof WebApplicationException refusal && !(failure instanceof ResteasyReactiveClientProblem)) {
            return refusal.getResponse();
        }
        Throwables.throwIfUnchecked(failure);
        throw new IllegalStateException(failure);
    }

    private static Problem classify(Throwable failure, HttpServerRequest request) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof Problem problem) {
                return problem;
            }
        }
        if ((failure instanceof WebApplicationException ? failure.getCause() : failure)
                instanceof JsonProcessingException json) {
            return JsonProblems.of(json);
        }
        if (failure instanceof WebApplicationException refusal
                && refusal.getResponse().getStatus() < 500) {
            return refusal(refusal.getResponse().getStatus(), request);
        }
        return ProblemResponse.problemOf(failure);
    }

    private static Problem refusal(int status, HttpServerRequest request) {
        String call = request.method() + " " + Problem.quote(request.path());
        return switch (status) {
            case 404 -> new Problem(ErrorCode.NOT_FOUND, "There is no " + call);
            case 405 ->
                new Problem(ErrorCode.METHOD_NOT_ALLOWED, "There is no " + call + "; the path takes other methods");
            case 406 ->
                new Problem(ErrorCode.NOT_ACCEPTABLE, call + " cannot answer with " + header(request, "Accept"));
            case 415 ->
                new Problem(
                        ErrorCode.UNSUPPORTED_MEDIA_TYPE, call + " does not take " + header(request, "Content-Type"));
            default -> Problem.invalidRequest(call + " is malformed");
        };
    }

    private static String header(HttpServerRequest request, String name) {
        return name + " " + Problem.quote(Strings.nullToEmpty(request.getHeader(name)));
    }
}
