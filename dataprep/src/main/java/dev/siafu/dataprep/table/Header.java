package dev.siafu.dataprep.table;

import static dev.siafu.core.Wording.quote;

import dev.siafu.core.InputException;
import dev.siafu.core.Wording;
import dev.siafu.dataprep.source.Place;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A table's column names. They match whatever their letter case and spacing.
 *
 * @param names empty for a column without one, such as the index that pandas writes
 * @param given false if the table has no header, and its columns are called by their positions from 1
 */
public record Header(List<String> names, boolean given) {
    private static final Pattern SPACING = Pattern.compile("[\\s\\h_-]+");
    private static final Pattern POSITION = Pattern.compile("[1-9]\\d{0,8}");

    /** Columns past {@code used} come from a separator at the end of each line, and get no name. */
    static Header positions(int columns, int used) {
        return new Header(
                IntStream.rangeClosed(1, columns)
                        .mapToObj(i -> i <= used ? Integer.toString(i) : "")
                        .toList(),
                false);
    }

    /** Equal for names that match. */
    public static String key(String name) {
        String plain = Normalizer.normalize(name, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT);
        return SPACING.matcher(plain).replaceAll("_");
    }

    public static boolean isPosition(String reference) {
        return POSITION.matcher(reference).matches();
    }

    public int width() {
        return names.size();
    }

    public int[] namedColumns() {
        return IntStream.range(0, width())
                .filter(column -> !names.get(column).isEmpty())
                .toArray();
    }

    /** The first column that has this name. */
    public OptionalInt named(String name) {
        String key = key(name);
        return IntStream.range(0, width())
                .filter(column -> key(names.get(column)).equals(key))
                .findFirst();
    }

    /** By name, or else by position from 1. */
    public int require(String reference, Place table) {
        OptionalInt named = named(reference);
        if (named.isPresent()) {
            return named.getAsInt();
        }
        if (isPosition(reference) && Integer.parseInt(reference) <= width()) {
            return Integer.parseInt(reference) - 1;
        }
        throw missing(reference, table);
    }

    public InputException missing(String reference, Place table) {
        return given
                ? table.refuse(
                        "there is no column %s among %s".formatted(quote(reference), Wording.list(names)),
                        "Name one of them, or give its position from 1")
                : table.refuse(
                        "there is no column %s: this table has no header, and %s"
                                .formatted(quote(reference), Wording.count(width(), "column")),
                        "Give the column's position from 1");
    }
}
