package dev.siafu.runner.predict;

import static dev.siafu.core.Wording.count;
import static dev.siafu.core.Wording.list;
import static dev.siafu.core.Wording.quote;

import dev.siafu.dataprep.source.FeatureEncoding;
import dev.siafu.dataprep.source.FeatureEncoding.Column;
import dev.siafu.dataprep.table.Header;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds where a data set's features do not mean what they meant in training. */
final class SchemaCheck {
    private SchemaCheck() {}

    /** One sentence for each, which names the column. */
    static List<String> differences(FeatureEncoding trained, FeatureEncoding given) {
        Map<String, Column> expected = byName(trained);
        Map<String, Column> found = byName(given);
        var problems = new ArrayList<String>();
        expected.forEach((key, column) -> {
            Column other = found.get(key);
            Optional<String> problem = other == null ? Optional.of("is missing") : difference(column, other);
            problem.ifPresent(text -> problems.add(name(column) + " " + text));
        });
        found.forEach((key, column) -> {
            if (!expected.containsKey(key)) {
                problems.add(name(column) + " was not a feature in training");
            }
        });
        if (problems.isEmpty() && !List.copyOf(expected.keySet()).equals(List.copyOf(found.keySet()))) {
            problems.add("the columns were in the order "
                    + list(trained.columns().stream().map(Column::name).toList()));
        }
        return problems;
    }

    private static Optional<String> difference(Column trained, Column given) {
        if (trained.kind() == given.kind() && !trained.categories().equals(given.categories())) {
            return Optional.of("has the categories %s, and had %s"
                    .formatted(list(given.categories()), list(trained.categories())));
        }
        if (trained.kind() != given.kind() || trained.values() != given.values()) {
            return Optional.of("holds %s, and held %s".formatted(content(given), content(trained)));
        }
        if (trained.marksMissing() != given.marksMissing()) {
            return Optional.of(
                    given.marksMissing() ? "has missing cells, and had none" : "has no missing cells, and had some");
        }
        // Without missing cells the stand-in was never used.
        return given.marksMissing() && !trained.fill().equals(given.fill())
                ? Optional.of("has its missing cells filled with another mean")
                : Optional.empty();
    }

    private static String content(Column column) {
        return switch (column.kind()) {
            case NUMBERS -> count(column.values(), "number") + " in a cell";
            case CATEGORY -> "categories";
            case INDICES -> count(column.values(), "feature");
        };
    }

    private static String name(Column column) {
        return column.kind() == FeatureEncoding.Kind.INDICES
                ? "the JSON file of features"
                : "column " + quote(column.name());
    }

    private static Map<String, Column> byName(FeatureEncoding encoding) {
        var columns = new LinkedHashMap<String, Column>();
        encoding.columns().forEach(column -> columns.put(Header.key(column.name()), column));
        return columns;
    }
}
