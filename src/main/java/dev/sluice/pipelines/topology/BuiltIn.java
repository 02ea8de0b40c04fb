package dev.sluice.pipelines.topology;

import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.enterprise.util.Nonbinding;
import jakarta.inject.Qualifier;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Selects the {@code Topology} of one of Sluice's pipelines. The unqualified one is the developer's to produce. */
@Qualifier
@Retention(RetentionPolicy.RUNTIME)
public @interface BuiltIn {
    /** The pipeline's name. */
    @Nonbinding
    String value();

    /** For a name that is known only at run time. */
    final class Literal extends AnnotationLiteral<BuiltIn> implements BuiltIn {
        private static final long serialVersionUID = 1;

        private final String name;

        public Literal(String name) {
            this.name = name;
        }

        @Override
        public String value() {
            return name;
        }
    }
}
