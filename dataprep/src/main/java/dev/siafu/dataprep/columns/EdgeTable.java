package dev.siafu.dataprep.columns;

import static dev.siafu.core.Wording.quote;

import dev.siafu.core.Wording;
import dev.siafu.dataprep.source.GraphDraft;
import dev.siafu.dataprep.source.Input;
import dev.siafu.dataprep.table.ColumnNames;
import dev.siafu.dataprep.table.Expectation;
import dev.siafu.dataprep.table.Header;
import dev.siafu.dataprep.table.NumberStyle;
import dev.siafu.dataprep.table.Row;
import dev.siafu.dataprep.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads edges from a table: as positions if the vertices are only counted, and otherwise as ids. */
public final class EdgeTable {
    /** A wider table without a header is more likely a matrix, or edges that run across the page. */
    private static final int MAX_UNNAMED_COLUMNS = 8;

    private static final int BATCH = 128;

    private final Table table;
    private final GraphDraft graph;
    private final Header header;

    private EdgeTable(Table table, GraphDraft graph) {
        this.table = table;
        this.graph = graph;
        this.header = table.header();
    }

    /** {@code src} and {@code dst} are columns by name or position; null means the usual ones. */
    public static void read(Input file, @Nullable String src, @Nullable String dst, GraphDraft graph) {
        List<String> named = Stream.of(src, dst).filter(Objects::nonNull).toList();
        var expected = new Expectation(Expectation.Content.EDGES, named, graph.options().edgesHeader, graph.ids());
        read(Table.open(file, expected, graph), src, dst, graph);
    }

    public static void read(Table table, @Nullable String src, @Nullable String dst, GraphDraft graph) {
        if (table.header().width() == 0) {
            table.forEachRow(_ -> {}); // Either there is nothing, or this reports why the first row is unreadable.
        } else {
            new EdgeTable(table, graph).read(src, dst);
        }
    }

    private void read(@Nullable String src, @Nullable String dst) {
        if (!header.given() && header.width() > MAX_UNNAMED_COLUMNS && src == null) {
            throw table.file()
                    .refuse(
                            "this has %d columns and no header, unlike a list of edges".formatted(header.width()),
                            "Give one edge in each row, or name the endpoints with --src and --dst");
        }
        OptionalInt givenDestination = choose(dst, ColumnNames.DESTINATION, ColumnNames.SOURCE);
        int source = choose(src, ColumnNames.SOURCE, ColumnNames.DESTINATION)
                .orElseGet(() -> firstColumnBut(givenDestination.orElse(-1)));
        int destination = givenDestination.orElseGet(() -> firstColumnBut(source));
        if (source == destination) {
            throw table.file().refuse("source and destination are the same column", "Check --src and --dst");
        }
        noteColumns(source, destination, src == null || dst == null);
        if (graph.knowsVertexCount() && graph.ids() == null) {
            table.forEachRow(row -> graph.addEdge(position(row, source), position(row, destination), row));
        } else {
            readByIds(source, destination);
        }
    }

    private void readByIds(int source, int destination) {
        var rows = new ArrayList<Row>();
        var endpoints = new ArrayList<String>();
        table.forEachRow(row -> {
            rows.add(row);
            endpoints.add(id(row, source));
            endpoints.add(id(row, destination));
            if (rows.size() == BATCH) {
                graph.addEdges(endpoints, rows);
                rows.clear();
                endpoints.clear();
            }
        });
        graph.addEdges(endpoints, rows);
    }

    /** Names such as {@code dst,src} overrule the order, but only as a pair: a lone "source" may be where a row came from. */
    private OptionalInt choose(@Nullable String reference, Pattern usual, Pattern partner) {
        if (reference != null) {
            return OptionalInt.of(header.require(reference, table.file()));
        }
        return matching(partner).isPresent() ? matching(usual) : OptionalInt.empty();
    }

    private OptionalInt matching(Pattern name) {
        return IntStream.of(header.namedColumns())
                .filter(column ->
                        name.matcher(Header.key(header.names().get(column))).matches())
                .findFirst();
    }

    private int firstColumnBut(int taken) {
        return IntStream.of(header.namedColumns())
                .filter(column -> column != taken)
                .findFirst()
                .orElseThrow(() -> table.file()
                        .refuse(
                                "this has one column, and an edge needs two",
                                "Separate source and destination by a comma, or name the separator with --separator"));
    }

    private void noteColumns(int source, int destination, boolean guessed) {
        List<String> names = header.names();
        if (header.given() && guessed) {
            graph.notes()
                    .assumed("edges run from column %s to column %s"
                            .formatted(quote(names.get(source)), quote(names.get(destination))));
        }
        List<String> unused = IntStream.of(header.namedColumns())
                .filter(column -> column != source && column != destination)
                .mapToObj(names::get)
                .toList();
        if (!unused.isEmpty()) {
            graph.notes()
                    .leftOut("edge %s %s: edge weights and attributes are not used"
                            .formatted(unused.size() == 1 ? "column" : "columns", Wording.list(unused)));
        }
    }

    private static String id(Row row, int column) {
        if (row.cell(column).isEmpty()) {
            throw row.refuse("an endpoint of this edge is missing", "Complete or remove the row");
        }
        return row.cell(column);
    }

    private long position(Row row, int column) {
        String cell = id(row, column);
        if (NumberStyle.isDigits(cell)) {
            return Long.parseLong(cell);
        }
        String fix = "Without ids, row i is vertex i; to join by id, pass a table of them as --nodes";
        double number = table.numbers().parse(cell, row, fix);
        if (number != Math.rint(number)) {
            throw row.refuse(quote(cell) + " is not the number of a vertex", fix);
        }
        return (long) number;
    }
}
