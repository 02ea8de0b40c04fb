package dev.sluice.listener;

import dev.sluice.record.TopicFormats;
import io.quarkus.runtime.configuration.ConfigurationException;
import io.smallrye.common.annotation.Identifier;
import io.vertx.core.Vertx;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Singleton;
import java.net.URL;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the target that {@code sluice.listener.target} names. */
@Singleton
class Targets {
    private static final Pattern URL = Pattern.compile("(?i)https?://.*");

    private final ListenerConfig config;
    private final Instance<ListenerTarget> beans;
    private final Vertx vertx;
    private final TopicFormats formats;

    Targets(ListenerConfig config, @Any Instance<ListenerTarget> beans, Vertx vertx, TopicFormats formats) {
        this.config = config;
        this.beans = beans;
        this.vertx = vertx;
        this.formats = formats;
    }

    ListenerTarget chosen() {
        String target = config.target().orElse(LogTarget.NAME).strip();
        if (URL.matcher(target).matches()) {
            return new Webhook(WebhookAddress.parse(target, config.headers()), config, vertx, formats);
        }
        Instance<ListenerTarget> named = beans.select(Identifier.Literal.of(target));
        if (!named.isResolvable()) {
            // The value is not shown: it may be a mistyped URL with a secret in it.
            throw new ConfigurationException(
                    "sluice.listener.target must be an http or https URL, or the @Identifier of one ListenerTarget bean: "
                            + names());
        }
        return named.get();
    }

    private List<String> names() {
        return beans.handlesStream()
                .flatMap(bean -> bean.getBean().getQualifiers().stream())
                .filter(Identifier.class::isInstance)
                .map(qualifier -> ((Identifier) qualifier).value())
                .sorted()
                .toList();
    }
}
