package dev.siafu.dataprep.columns;

import static dev.siafu.core.Wording.quote;

import dev.siafu.dataprep.source.Notes;
import dev.siafu.dataprep.table.ColumnNames;
import dev.siafu.dataprep.table.Header;
import dev.siafu.dataprep.table.Row;
import dev.siafu.dataprep.table.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A table with a row per vertex, and the column that says which.
 *
 * @param columns the others, by name
 */
record NodeFile(Table table, int idColumn, Map<String, Integer> columns) {
    /** A column of this file, and what takes its cells. */
    record Binding<T>(int column, String name, T taker) {}

    /** {@code prefix} keeps columns that have only a position apart from those of other files. */
    static NodeFile of(Table table, @Nullable String id, String prefix, Notes notes) {
        Header header = table.header();
        int idColumn = id != null ? header.require(id, table.file()) : usualId(table, notes);
        var columns = new LinkedHashMap<String, Integer>();
        var keys = new HashSet<String>();
        for (int column : header.namedColumns()) {
            String name = header.given()
                    ? header.names().get(column)
                    : prefix + header.names().get(column);
            if (!keys.add(Header.key(name))) {
                throw table.file().refuse("two columns are called " + quote(name), "Rename one");
            }
            if (column != idColumn) {
                columns.put(name, column);
            }
        }
        return new NodeFile(table, idColumn, columns);
    }

    String id(Row row) {
        if (row.cell(idColumn).isEmpty()) {
            throw row.refuse("this row has no id", "Complete or remove the row, or choose the id's column with --id");
        }
        return row.cell(idColumn);
    }

    /** {@code takers} go by the names of the schema. */
    <T> List<Binding<T>> bind(NodeSchema schema, Map<String, ? extends T> takers) {
        var bindings = new ArrayList<Binding<T>>();
        columns.forEach((name, column) -> schema.named(name)
                .map(takers::get)
                .ifPresent(taker -> bindings.add(new Binding<>(column, name, taker))));
        return bindings;
    }

    /** The first column, unless only another is called "id". */
    private static int usualId(Table table, Notes notes) {
        Header header = table.header();
        boolean firstIsAnId = ColumnNames.isId(header.names().getFirst());
        int column = firstIsAnId
                ? 0
                : ColumnNames.IDS.stream()
                        .map(header::named)
                        .flatMapToInt(OptionalInt::stream)
                        .findFirst()
                        .orElse(0);
        if (header.given() && !header.names().get(column).isEmpty()) {
            notes.assumed("ids from column " + quote(header.names().get(column)));
        }
        return column;
    }
}
