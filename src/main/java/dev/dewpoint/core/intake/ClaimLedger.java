package dev.dewpoint.core.intake;

import static java.util.Objects.requireNonNull;

import dev.dewpoint.base.graph.Event;
import dev.dewpoint.base.io.ByteReader;
import dev.dewpoint.core.state.Space;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what each tuple of a table stands for, where several tuples may have one key in the mapping. A node, edge or
 * label stays while any of them gives it, as the tuple gives it that lasts longest or else came last.
 */
final class ClaimLedger {
    /** Ends the mapping's key within the name of a claim, as no identity has it. */
    private static final char SEPARATOR = '\0';

    /** Per claim: its number in the order of arrival, and its events. */
    private final LedgerEntries entries;

    private final TupleWindows windows;

    // Derived from the entries at first use. Most keys have one claim, which needs no more than its name.
    private final Map<String, String> soleClaims = new HashMap<>();
    private final Map<String, Rivals> sharedKeys = new HashMap<>();
    private long nextNumber = -1;

    private record Offer(long deadline, long number, Event event) {
        static final Comparator<Offer> ORDER =
                Comparator.comparingLong(Offer::deadline).thenComparingLong(Offer::number);
    }

    /** The claims to one key, and their offers by the delete that undoes them. */
    private record Rivals(Set<String> claims, Map<Event, TreeSet<Offer>> offers) {}

    ClaimLedger(TupleWindows windows, Space space) {
        entries = new LedgerEntries(space);
        this.windows = windows;
    }

    LedgerEntries entries() {
        return entries;
    }

    void apply(Event.Claim claim, Consumer<Event> sink) {
        Event.TableTuple tuple = claim.tuple();
        replace(tuple.key() + SEPARATOR + claim.identity(), tuple.delete() ? null : tuple, event -> true, sink);
    }

    /** Ends all claims to {@code key}. */
    void remove(String key, Consumer<Event> sink) {
        index();
        if (soleClaims.containsKey(key) || sharedKeys.containsKey(key)) {
            List.copyOf(rivals(key).claims()).forEach(name -> replace(name, null, event -> true, sink));
        }
    }

    /** Forgets the tuples that have expired, and retracts those of their events that have no window to end them. */
    void expire(Consumer<Event> sink) {
        entries.expire(name -> replace(name, null, event -> !windows.isWindowed(event), sink));
    }

    private void replace(
            String name, Event.@Nullable TableTuple tuple, Predicate<Event> reported, Consumer<Event> sink) {
        index();
        Rivals rivals = rivals(keyOf(name));
        Set<Event> touched = new LinkedHashSet<>();
        for (Offer offer : offersOf(name)) {
            touched.add(offer.event().undoing());
            rivals.offers().computeIfPresent(offer.event().undoing(), (delete, offers) -> {
                offers.remove(offer);
                return offers.isEmpty() ? null : offers;
            });
        }
        rivals.claims().remove(name);
        entries.remove(name);
        if (tuple != null) {
            entries.put(name, tuple.origin(), windows.deadline(tuple), out -> {
                out.unsigned(nextNumber++);
                tuple.events().forEach(event -> EventCodec.write(event, out));
            });
            join(rivals, name);
            tuple.events().forEach(event -> touched.add(event.undoing()));
        }
        keep(keyOf(name), rivals);
        touched.stream().filter(reported).forEach(delete -> {
            TreeSet<Offer> offers = rivals.offers().get(delete);
            sink.accept(offers == null ? delete : offers.last().event());
        });
    }

    private Rivals rivals(String key) {
        Rivals rivals = sharedKeys.get(key);
        if (rivals == null) {
            rivals = new Rivals(new TreeSet<>(), new HashMap<>());
            String sole = soleClaims.get(key);
            if (sole != null) {
                join(rivals, sole);
            }
        }
        return rivals;
    }

    private void join(Rivals rivals, String name) {
        rivals.claims().add(name);
        for (Offer offer : offersOf(name)) {
            rivals.offers()
                    .computeIfAbsent(offer.event().undoing(), delete -> new TreeSet<>(Offer.ORDER))
                    .add(offer);
        }
    }

    private void keep(String key, Rivals rivals) {
        int count = rivals.claims().size();
        soleClaims.compute(
                key, (same, old) -> count == 1 ? rivals.claims().iterator().next() : null);
        sharedKeys.compute(key, (same, old) -> count > 1 ? rivals : null);
    }

    private List<Offer> offersOf(String name) {
        ByteReader in = entries.get(name);
        if (in == null) {
            return List.of();
        }
        long number = in.unsigned();
        return EventCodec.readAll(in).stream()
                .filter(event -> !event.delete())
                .map(event -> new Offer(windows.deadline(event), number, event))
                .toList();
    }

    private void index() {
        if (nextNumber < 0) {
            nextNumber = 0;
            entries.keys().forEach(name -> {
                nextNumber =
                        Math.max(nextNumber, requireNonNull(entries.get(name)).unsigned() + 1);
                Rivals rivals = rivals(keyOf(name));
                join(rivals, name);
                keep(keyOf(name), rivals);
            });
        }
    }

    private static String keyOf(String name) {
        return name.substring(0, name.lastIndexOf(SEPARATOR));
    }
}
