package dev.siafu.core;

import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.IntStream;

/** Puts numbers and the user's own text into messages. */
public final class Wording {
    private static final int MAX_QUOTED = 60;
    private static final int MAX_LISTED = 12;

    private Wording() {}

    /** Shortened, and with control characters spelled out, so that no value can steer the terminal. */
    public static String quote(String text) {
        var quoted = new StringBuilder("\"");
        text.codePoints().limit(MAX_QUOTED).forEach(c -> {
            if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                quoted.append("\\u%04x".formatted(c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        return quoted + (text.codePointCount(0, text.length()) > MAX_QUOTED ? "...\"" : "\"");
    }

    public static String list(Collection<String> names) {
        String first = names.stream().limit(MAX_LISTED).map(Wording::quote).collect(joining(", "));
        return names.size() > MAX_LISTED ? first + " and " + (names.size() - MAX_LISTED) + " more" : first;
    }

    /** Levenshtein's, one row at a time. */
    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int[] above = row.clone();
            row[0] = i + 1;
            for (int j = 0; j < to.length(); j++) {
                int replace = above[j] + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                row[j + 1] = Math.min(replace, Math.min(row[j], above[j + 1]) + 1);
            }
        }
        return row[to.length()];
    }

    /** As in "1.5 GB". Each unit is 1,024 of the one before, as in the sizes that flags take. */
    public static String size(long bytes) {
        String prefixes = "KMGT";
        double amount = (double) bytes;
        int unit = -1;
        while (amount >= 999.5 && unit < prefixes.length() - 1) {
            amount /= 1024;
            unit++;
        }
        return unit < 0
                ? bytes + " B"
                : String.format(Locale.ROOT, amount < 99.95 ? "%.1f %cB" : "%,.0f %cB", amount, prefixes.charAt(unit));
    }

    /** As in "10 s" and "0.25 s". */
    public static String seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
    }

    /** As in "1 edge" and "2,708 vertices". */
    public static String count(long number, String singular) {
        String plural = switch (singular) {
            case "vertex" -> "vertices";
            case "class" -> "classes";
            default -> singular + "s";
        };
        return String.format(Locale.ROOT, "%,d %s", number, number == 1 ? singular : plural);
    }

    /** The fix for an unknown word: the first of the known ones, which must not be none, that takes the fewest edits. */
    public static String suggest(String word, Collection<String> known) {
        String nearest = known.stream()
                .min(comparingInt(other -> editDistance(word, other)))
                .orElseThrow();
        return "The nearest is " + quote(nearest);
    }
}
