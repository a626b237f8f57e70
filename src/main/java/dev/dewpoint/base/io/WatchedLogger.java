package dev.dewpoint.base.io;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Tells a listener of each error, with the exceptions that it mentions, before another logger writes it. */
final class WatchedLogger extends LegacyAbstractLogger {
    private final transient Logger target;
    private final transient Consumer<List<Throwable>> listener;

    WatchedLogger(Logger target, Consumer<List<Throwable>> listener) {
        this.target = target;
        this.listener = listener;
        name = target.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            Level level, Marker marker, String pattern, Object @Nullable [] arguments, @Nullable Throwable failure) {
        if (level == Level.ERROR) {
            listener.accept(Stream.concat(
                            Stream.ofNullable(failure),
                            Stream.ofNullable(arguments).flatMap(Stream::of))
                    // Kafka Streams logs the exceptions of its tasks as a map.
                    .flatMap(given -> given instanceof Map<?, ?> map ? map.values().stream() : Stream.of(given))
                    .filter(Throwable.class::isInstance)
                    .map(Throwable.class::cast)
                    .toList());
        }
        target.atLevel(level).setCause(failure).log(MessageFormatter.basicArrayFormat(pattern, arguments));
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return WatchedLogger.class.getName();
    }

    @Override
    public boolean isTraceEnabled() {
        return target.isTraceEnabled();
    }

    @Override
    public boolean isDebugEnabled() {
        return target.isDebugEnabled();
    }

    @Override
    public boolean isInfoEnabled() {
        return target.isInfoEnabled();
    }

    @Override
    public boolean isWarnEnabled() {
        return target.isWarnEnabled();
    }

    @Override
    public boolean isErrorEnabled() {
        return target.isErrorEnabled();
    }
}
