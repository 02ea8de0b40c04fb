package dev.sluice.operations;

import dev.sluice.problem.Problem;
import dev.sluice.problem.ProblemEvents;
import dev.sluice.problem.ProblemResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Answers, as problem details, the requests that fail before they reach a resource. */
@Singleton
class EarlyRefusals {
    void register(@Observes Router router) {
        router.route().order(Integer.MIN_VALUE).failureHandler(EarlyRefusals::answer);
    }

    private static void answer(RoutingContext context) {
        if (!(context.failure() instanceof Problem problem)
                || context.response().headWritten()) {
            context.next();
        } else if (!context.response().closed() && !ProblemEvents.sendIfTemporary(context, problem)) {
            ProblemResponse.send(context.response(), problem);
        }
    }
}
