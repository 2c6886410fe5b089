package dev.siafu.dataprep.columns;

import static dev.siafu.core.Wording.quote;

import dev.siafu.dataprep.columns.TextColumn.Value;
import dev.siafu.dataprep.table.Cells;
import dev.siafu.dataprep.table.NumberStyle;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads a column of numbers or of times as keys to sort by. One form must fit the whole column, and only one. */
final class SortKeys {
    private static final List<DateTimeFormatter> FORMS = Stream.of(
                    "uuuu-M-d",
                    "uuuu/M/d",
                    "d.M.uuuu",
                    "d/M/uuuu",
                    "M/d/uuuu",
                    "d MMM uuuu",
                    "d-MMM-uuuu",
                    "MMM d, uuuu")
            .map(SortKeys::withOptionalTime)
            .toList();
    private static final String FIX = "Write times as in 2024-01-31 or 2024-01-31 14:30:00";

    private SortKeys() {}

    /** NaN for a missing value. */
    static double[] of(List<Value> values) {
        List<Value> present =
                values.stream().filter(value -> !Cells.isMissing(value.text())).toList();
        if (present.isEmpty() || NumberStyle.looksNumeric(present.getFirst().text())) {
            return values.stream()
                    .mapToDouble(value -> Cells.isMissing(value.text())
                            ? Double.NaN
                            : value.style()
                                    .parse(value.text(), value.place(), "Give --split-by numbers or times throughout"))
                    .toArray();
        }
        List<DateTimeFormatter> forms = FORMS;
        for (Value value : present) {
            forms = forms.stream()
                    .filter(form -> !Double.isNaN(seconds(value.text(), form)))
                    .toList();
            if (forms.isEmpty()) {
                throw value.place()
                        .refuse(quote(value.text()) + " is not a time, or not in the form of those before it", FIX);
            }
        }
        List<double[]> readings = forms.stream()
                .map(form -> values.stream()
                        .mapToDouble(value -> seconds(value.text(), form))
                        .toArray())
                .toList();
        if (!Arrays.equals(readings.getFirst(), readings.getLast())) {
            Value first = present.getFirst();
            throw first.place()
                    .refuse(
                            "it is not clear whether " + quote(first.text()) + " starts with the day or the month",
                            FIX);
        }
        return readings.getFirst();
    }

    /** NaN if the form does not fit. A time without a zone is taken as UTC, so the machine's zone plays no part. */
    private static double seconds(String text, DateTimeFormatter form) {
        try {
            TemporalAccessor parsed = form.parse(text);
            LocalTime time = Objects.requireNonNullElse(parsed.query(TemporalQueries.localTime()), LocalTime.MIDNIGHT);
            ZoneOffset offset = Objects.requireNonNullElse(parsed.query(TemporalQueries.offset()), ZoneOffset.UTC);
            return LocalDate.from(parsed).toEpochSecond(LocalTime.MIDNIGHT, offset) + time.toNanoOfDay() / 1e9;
        } catch (DateTimeException _) {
            return Double.NaN;
        }
    }

    private static DateTimeFormatter withOptionalTime(String date) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(date)
                .appendPattern("[ h:mm[:ss] a]")
                .optionalStart()
                .appendPattern("['T'][ ]H:mm[:ss]")
                .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
                .appendPattern("[ ][XXX][X]['UTC']")
                .optionalEnd()
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }
}
