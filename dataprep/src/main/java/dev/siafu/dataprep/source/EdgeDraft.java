package dev.siafu.dataprep.source;

import dev.siafu.core.Wording;
import dev.siafu.core.dataset.PairSet;
import java.lang.foreign.Arena;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The edges of a graph, or of one of its relations, as the source gives them. Each end is numbered within its own type. */
public final class EdgeDraft {
    /** Tests an edge by its index or its ends. */
    public interface Filter {
        boolean test(long edge, int source, int destination);
    }

    private final String name;
    private final VertexDraft from;
    private final VertexDraft to;
    private final ConvertOptions options;
    private final Workspace workspace;
    private final ConversionNotes notes;
    private final Endpoints endpoints;
    private final EdgeAttributes attributes;
    private final LinkDraft links = new LinkDraft();
    private final Map<String, EdgeDraft> parts = new HashMap<>();
    private final StoredEdges.Visitor taker = this::take;
    private StoredEdges stored;
    private @Nullable InputArray entryWeights;
    private boolean undirected;

    EdgeDraft(
            String name,
            VertexDraft from,
            VertexDraft to,
            ConvertOptions options,
            Workspace workspace,
            ConversionNotes notes) {
        this(name, from, to, options, workspace, notes, new Endpoints(from, to, options));
    }

    private EdgeDraft(
            String name,
            VertexDraft from,
            VertexDraft to,
            ConvertOptions options,
            Workspace workspace,
            ConversionNotes notes,
            Endpoints endpoints) {
        this.name = name;
        this.from = from;
        this.to = to;
        this.options = options;
        this.workspace = workspace;
        this.notes = notes;
        this.endpoints = endpoints;
        attributes = new EdgeAttributes(options, workspace);
        stored = new StoredEdges(workspace);
        undirected = options.undirected || options.bipartite;
    }

    public String name() {
        return name;
    }

    public VertexDraft from() {
        return from;
    }

    public VertexDraft to() {
        return to;
    }

    public boolean joinsTwoTypes() {
        return !from.equals(to);
    }

    public ConvertOptions options() {
        return options;
    }

    public ConversionNotes notes() {
        return notes;
    }

    public EdgeAttributes attributes() {
        return attributes;
    }

    public LinkDraft links() {
        return links;
    }

    public StoredEdges stored() {
        return stored;
    }

    public long count() {
        return stored.count();
    }

    /** Whether each edge is to get its reverse. */
    public boolean isUndirected() {
        return undirected;
    }

    /** The edges that have this value in the column of {@code --relation}. */
    public EdgeDraft part(String relation, InputLocation place) {
        EdgeDraft part = parts.get(relation);
        if (part == null) {
            Limit.RELATIONS.check(parts.size() + 1L, place);
            part = new EdgeDraft(relation, from, to, options, workspace, notes, endpoints);
            parts.put(relation, part);
        }
        return part;
    }

    /** By the source's numbers, which start from {@code --first-vertex}. */
    public void addNumbered(long source, long destination, InputLocation place) {
        add(endpoints.numbers().position(source, place), endpoints.numbers().position(destination, place), place);
    }

    /** By position. */
    public void add(long source, long destination, InputLocation place) {
        endpoints.byPosition(source, destination, place, taker);
    }

    /** By id: a source and a destination for each of {@code places}. A few hundred at a time are fastest. */
    public void add(List<String> ids, List<? extends InputLocation> places) {
        endpoints.byId(ids, places, taker);
    }

    /** Gives a weight for each entry of the arrays of edges that are added next. */
    public void weighBy(InputArray weights) {
        entryWeights = weights.vector();
    }

    /** Keeps only some of the edges, with their attributes. */
    public void retain(Filter kept) {
        var rest = new StoredEdges(workspace);
        try (Arena arena = Arena.ofConfined()) {
            LongConsumer keepAttributes = attributes.restart(arena);
            long[] edge = {0};
            stored.forEach((source, destination) -> {
                if (kept.test(edge[0], source, destination)) {
                    rest.add(source, destination);
                    keepAttributes.accept(edge[0]);
                }
                edge[0]++;
            });
        }
        stored = rest;
    }

    /** Calls {@code adder} with each entry of some arrays of edges, once that entry's weight is set. */
    void addEntries(long entries, LongPredicate kept, LongConsumer adder) {
        InputArray weights = entryWeights;
        entryWeights = null;
        if (weights != null && weights.rows() != entries) {
            throw weights.refuse(
                    "there are %s for %s"
                            .formatted(Wording.count(weights.rows(), "weight"), Wording.count(entries, "edge")),
                    "Give one for each edge");
        }
        for (long entry = 0; entry < entries; entry++) {
            if (kept.test(entry)) {
                if (weights != null) {
                    attributes.weighNext(weights.number(entry, 0), entryOf(weights, entry));
                }
                adder.accept(entry);
            }
        }
    }

    /** In the order of their names: by value if all are numbers, else as text. */
    List<EdgeDraft> parts() {
        Comparator<String> asText = Comparator.naturalOrder();
        boolean numbers = parts.keySet().stream().allMatch(WholeNumbers::isPlain);
        return parts.keySet().stream()
                .sorted(
                        numbers
                                ? Comparator.<String>comparingLong(Long::parseLong)
                                        .thenComparing(asText)
                                : asText)
                .map(parts::get)
                .toList();
    }

    Endpoints endpoints() {
        return endpoints;
    }

    void setUndirected(boolean bothWays) {
        undirected = bothWays;
    }

    void readPairs(PairSet set, Input file, Runnable reader) {
        from.fixCount(file);
        to.fixCount(file);
        StoredEdges own = stored;
        stored = new StoredEdges(workspace);
        endpoints.setReadingPairs(true);
        reader.run();
        endpoints.setReadingPairs(false);
        Limit.HELD_OUT_PAIRS.check(stored.count(), file);
        links.given().put(set, stored);
        stored = own;
    }

    void renumber(VertexDraft moved, int[] position) {
        if (from.equals(moved) || to.equals(moved)) {
            IntUnaryOperator ofSource = from.equals(moved) ? vertex -> position[vertex] : vertex -> vertex;
            IntUnaryOperator ofDestination = to.equals(moved) ? vertex -> position[vertex] : vertex -> vertex;
            stored = stored.renumbered(ofSource, ofDestination);
            links.given().replaceAll((_, pairs) -> pairs.renumbered(ofSource, ofDestination));
            parts.values().forEach(part -> part.renumber(moved, position));
        }
    }

    private static InputLocation entryOf(InputArray array, long entry) {
        return (cause, fix) -> array.refuse("entry " + entry + ": " + cause, fix);
    }

    private void take(int source, int destination) {
        stored.add(source, destination);
        if (!endpoints.isReadingPairs()) {
            attributes.take();
        }
    }
}
